"""Errors that callers may want to tell apart."""


class PendingLimitError(ValueError):
    """A `DelayedLabels` holds `max_pending` ids, and the event would add another."""
