"""Checks that turn what users pass into plain labels, scores and weights."""
