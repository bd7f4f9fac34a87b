"""What is special about a season: new versions every night, and ratings that carry over."""
