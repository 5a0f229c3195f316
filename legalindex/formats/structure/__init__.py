"""Finds chapters, articles and annexes in plain lines, for every format that does not mark them itself."""
