"""Answering the requests of the Blender add-on."""
