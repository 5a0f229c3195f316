"""Index legislation by subject: the machine proposes topics, legal experts decide."""
