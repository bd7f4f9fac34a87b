"""What is entered in a league: one module for each kind."""
