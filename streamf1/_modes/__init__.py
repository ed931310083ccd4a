"""Which rows the histogram holds, and with what weight."""
