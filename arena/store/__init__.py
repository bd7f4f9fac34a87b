"""A league's SQLite file, and the records in it. Nothing here rates a bot."""
