"""The pages. Each package here is one area of the site, with its own urls.py."""
