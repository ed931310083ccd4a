"""Turns files into checked columns."""
