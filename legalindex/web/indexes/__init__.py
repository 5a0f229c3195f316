"""Making, setting up and publishing an index."""
