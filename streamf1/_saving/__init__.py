"""The saved-state format."""
