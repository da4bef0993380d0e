"""Trials that show whether an asset works. docs/verify.md describes them, and how the modules fit together."""
