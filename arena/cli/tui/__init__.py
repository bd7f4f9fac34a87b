"""`arena browse`, the full-screen reader.

Textual reads markup in a plain string, so anything with a name or a bot's output is passed as a `Text`.
"""
