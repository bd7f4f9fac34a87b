"""`arena publish`: a league as static pages, for everyone's eyes."""
