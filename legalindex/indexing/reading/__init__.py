"""Who sees which entries, and the counts, comparisons and histories that are made from them."""
