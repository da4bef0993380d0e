"""Scenario files: their models, and what can be checked without running them."""
