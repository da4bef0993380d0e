"""Joining static meshes that touch into one surface, on which nothing that slides can catch.

Jolt takes an edge for a real one unless exactly two triangles of one shape share it and lie flat or concave.

`shells` -> `contacts` (what touches) -> `planes` and `burial` (what is exposed) -> `stitching` -> `pieces`

This is no mesh Boolean, as trimesh's would be: a level is also made of sheets and of solids without an underside.
"""
