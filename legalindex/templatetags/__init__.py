"""Template filters that only some pages load."""
