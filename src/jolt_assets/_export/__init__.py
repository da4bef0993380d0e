"""Exporting a document as a GLB.

Everything is said twice: in glTF's physics extensions, for other programs, and in `jolt_` extras, which are all that
survives Blender. docs/gltf.md has the layout.
"""
