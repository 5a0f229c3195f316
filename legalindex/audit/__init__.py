"""The log of who did what to people, access and the library."""
