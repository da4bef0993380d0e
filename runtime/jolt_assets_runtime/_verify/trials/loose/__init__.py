"""Trials of the bodies that no joint holds: where they are placed, how they fall, and how they ride on belts."""
