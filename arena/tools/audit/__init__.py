"""`arena audit`: finds evidence of copied bots, of bots that help each other, and of odd behaviour."""
