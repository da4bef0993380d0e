"""Moves bodies: integration, the constraint solver, sweeps and sleep."""
