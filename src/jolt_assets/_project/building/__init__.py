"""`build`: the config's recipes, the lock that records what they gave, and redoing what has changed."""
