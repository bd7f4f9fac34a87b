"""What readers are told of a stored league, as data."""
