"""Correcting links, naming codes, and the acts that the library lacks."""
