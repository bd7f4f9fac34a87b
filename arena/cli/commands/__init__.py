"""One module for each command, with a function `command`. A module is imported only when its command is used."""

COMMANDS = {
    "For bot authors": {
        "new": "Create a working bot plugin in ./cardbot-NAME.",
        "play": "Play a game yourself, against any bots.",
        "rules": "Show the rules of a game.",
        "check": "Check that a bot can play in a league.",
        "versus": "Find out whether bot A is better than B, or compare up to four.",
        "debug": "Play a stored game again, where breakpoint() works.",
        "tune": "Search for a bot's best settings.",
    },
    "For organisers": {
        "run": "Run a league, or resume it.",
        "submissions": "List each entrant's submission and its status.",
        "feedback": "Write a folder for each entrant, with its own games.",
        "publish": "Write a league as a web site that needs no server.",
        "grades": "Write a course's gradebook, as CSV or JSON.",
        "audit": "Look for copied bots, and bots that help each other.",
        "bots": "List the installed bots, and any that are broken.",
        "leagues": "List the stored leagues and their state.",
        "repair": "Repair a damaged league, and report what was lost.",
    },
    "For reading results": {
        "leaderboard": "Show the standings, and how certain they are.",
        "browse": "Follow a league and watch its games, full screen.",
        "show": "Show one bot's record, faults, weaknesses and log.",
        "replay": "Show a game move by move, or list games to replay.",
        "review": "Show a game's winning chances, luck and worst decisions.",
        "rounds": "Show the matches of each round, or the bracket.",
        "balance": "Show which seats and suits win, and how long games last.",
        "export": "Write every game as JSON lines or CSV.",
    },
}
"""The one-line summary of each command, grouped as in `arena --help`."""
