"""The Celery app, its tasks and the embedded worker."""
