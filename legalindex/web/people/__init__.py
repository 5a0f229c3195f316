"""Signing in, and people's accounts."""
