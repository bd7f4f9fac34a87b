"""`author`, `organiser` and `reader` declare the commands. Each other module carries one out."""
