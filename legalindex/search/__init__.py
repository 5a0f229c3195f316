"""Full-text search of articles, the same on SQLite and PostgreSQL."""
