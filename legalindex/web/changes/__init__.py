"""What changed in the law, and following it."""
