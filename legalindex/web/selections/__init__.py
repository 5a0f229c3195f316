"""Readers' own selections of topics, acts and articles."""
