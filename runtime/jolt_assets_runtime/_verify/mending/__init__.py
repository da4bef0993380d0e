"""Writes the cures that trials have shown to work: `verify --fix`."""
