"""Uploading legislation and topic trees."""
