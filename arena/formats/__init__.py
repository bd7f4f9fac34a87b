"""Tournament formats, which decide who plays whom next."""
