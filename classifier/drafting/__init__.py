"""Drafts a topic tree from acts that have no filings."""
