"""Judgments of the Constitutional Court, their decisions, and the provisions that those rule on."""
