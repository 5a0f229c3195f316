"""Background jobs, backups, and the health of the site."""
