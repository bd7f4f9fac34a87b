"""Taking in what entrants have handed in. Nothing of theirs can stop a run here."""
