"""Citations in legal text: `find` gives their spans and parts, and `resolve` picks what they point to."""
