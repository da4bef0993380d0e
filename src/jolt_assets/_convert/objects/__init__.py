"""What each object of a model is for, from its name and its custom properties."""
