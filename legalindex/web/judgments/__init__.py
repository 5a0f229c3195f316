"""Judgments, and the acts that they rule on."""
