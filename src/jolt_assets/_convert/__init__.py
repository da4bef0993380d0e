"""From a model to documents.

file -> `_mesh_files` -> placement -> roles -> colliders, controls, joints -> assemble -> documents

The `physics_` modules add what glTF's physics extensions say to those steps.
"""
