"""The join of scores with labels that come later."""
