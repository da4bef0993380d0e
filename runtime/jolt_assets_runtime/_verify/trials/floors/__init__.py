"""Trials of the floors in meshes and height fields."""
