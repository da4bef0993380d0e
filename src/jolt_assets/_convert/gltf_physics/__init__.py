"""What glTF's physics extensions add to bodies, shapes, joints and layers."""
