"""Topic trees in each form that people keep them in. `formats.trees` chooses between these readers."""
