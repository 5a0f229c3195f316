"""Running a site: its people, its indexes and its background work."""
