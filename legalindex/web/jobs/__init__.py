"""Background jobs, and the health of the site."""
