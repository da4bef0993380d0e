"""The library's side of the Blender add-on: its zip, the fields of its panel, and the scene that it sends."""

PROTOCOL = 1
"""The version of the add-on's requests and their answers. Raise it with any change that the other side can't take."""
