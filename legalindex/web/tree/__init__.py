"""Editing a topic tree."""
