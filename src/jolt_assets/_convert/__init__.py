"""Converting a model to documents.

file -> `_scene` -> placement -> `objects` -> `colliders`, `controls`, `joints` -> `documents`

`gltf_physics` adds what glTF's physics extensions say to those steps.
"""
