"""Geometry as Jolt sees it, on plain arrays. Nothing here knows of documents or findings."""
