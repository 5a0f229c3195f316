"""Bringing legislation, trees, filings and judgments in: uploads, previews, imports and reversals."""
