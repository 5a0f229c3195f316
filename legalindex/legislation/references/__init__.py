"""References between the library's codes: linking them, correcting them and reading them."""
