"""Cooking: geometry that Jolt takes unchanged, in buffers."""
