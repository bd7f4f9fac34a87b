"""The bots that are entered in a league: what kinds there are, and how their code is found and installed."""
