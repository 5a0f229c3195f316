"""What visitors may see."""
