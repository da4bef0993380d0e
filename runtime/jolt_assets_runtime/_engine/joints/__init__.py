"""Joints: their state, their rows for the solver, their handles, and saved links."""
