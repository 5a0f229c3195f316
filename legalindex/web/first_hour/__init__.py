"""From acts without a tree to the first suggestions: drafting topics, and teaching them."""
