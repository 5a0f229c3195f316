"""Exports of an index or of the library, and the subject index to print."""
