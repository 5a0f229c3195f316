"""Codes, their editions, chapters and articles, and the references between them."""
