"""From a model to documents.

file -> `_mesh_files` -> placement -> roles -> colliders, controls, joints -> assemble -> documents
"""
