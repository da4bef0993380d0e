"""Trials of controls: their strokes, their detents and their clearance."""
