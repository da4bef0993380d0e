"""Finds the contacts between bodies: broad phase, then pairs of parts, then manifolds."""
