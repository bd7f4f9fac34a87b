"""The house bots, which ship with arena. They use only the public API, like any other plugin."""
