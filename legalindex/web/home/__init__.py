"""The home page, the administration page and the description of the API."""
