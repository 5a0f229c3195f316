"""Subjects compared by jurisdiction and year."""
