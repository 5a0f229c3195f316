"""What holds a topic tree back, found from the filings made under it."""
