"""Conveyors: their handles and settings, and what a belt does to its cargo."""
