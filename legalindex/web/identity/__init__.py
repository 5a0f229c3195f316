"""The site's name, logo, colour and footer pages."""
