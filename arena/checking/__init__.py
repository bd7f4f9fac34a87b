"""The games that a new bot must pass, and explanations of its faults. The intake and `arena check` use both."""
