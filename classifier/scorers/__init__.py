"""Ways to score a unit against every topic, one module each."""
