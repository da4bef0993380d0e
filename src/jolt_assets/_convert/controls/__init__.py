"""Making controls of the objects that have a `jolt_type`."""
