"""The two families of physics extensions that `export` writes: the Khronos drafts, and OMI's for Godot."""
