"""One confined process, its limits and its usage. Nothing here knows of games."""
