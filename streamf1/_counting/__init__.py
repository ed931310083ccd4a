"""The sorted score histogram, and the search for its best threshold."""
