"""Model versions, trained and applied through the classifier package."""
