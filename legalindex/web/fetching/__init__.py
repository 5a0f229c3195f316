"""Adding acts from official sources, and watching them."""
