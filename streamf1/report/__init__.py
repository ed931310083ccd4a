"""Evaluates a file of labels and scores, and presents the result."""
