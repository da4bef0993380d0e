"""Gathering colliders, controls and joints into checked documents and their files."""
