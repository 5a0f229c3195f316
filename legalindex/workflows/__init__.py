"""Transactions that span apps, and the handlers of jobs."""
