"""Ranked search of articles, the same on SQLite and PostgreSQL. Start from `queries.Search`."""
