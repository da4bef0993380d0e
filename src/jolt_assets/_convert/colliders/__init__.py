"""Making shapes of the objects that are marked as colliders."""
