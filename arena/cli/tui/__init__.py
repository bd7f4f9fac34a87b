"""`arena browse`, the full-screen reader.

Textual reads markup in a plain string, so all that holds a name or a bot's words reaches it as a `Text`.
"""
