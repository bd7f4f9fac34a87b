"""What any game is made of. Nothing here names a game, or does input or output."""
