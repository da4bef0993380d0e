"""Rigid bodies: their table, their handles, and how they are made."""
