"""Reading: topics, codes and articles, and what of them is published."""
