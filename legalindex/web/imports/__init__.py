"""Uploading legislation, trees and filings; their previews; the list of imports."""
