"""One small client for each official source of legislation. Knows nothing of Django."""
