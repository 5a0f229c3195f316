"""Taking a topic, search, comparison or selection away: as Word, as Excel, or on paper."""
