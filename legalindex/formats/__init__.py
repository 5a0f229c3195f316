"""Files in, parsed codes and topic trees out, and back. Knows nothing of Django."""
