"""Units, decisions, index entries, shortlists and the review queue."""
