"""The job table and the Celery app that works through it."""
