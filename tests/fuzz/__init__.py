"""Fuzzing of every reader. docs/fuzzing.md has the method."""
