"""How well a method files units that it has not seen."""
