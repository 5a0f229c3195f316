"""Texts in, ranked topics out. Knows nothing of Django."""
