"""The house bots. They use only what any plugin may use."""
