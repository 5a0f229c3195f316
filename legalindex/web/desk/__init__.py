"""Where experts decide."""
