"""The `jolt_` custom properties, which are all that the add-on keeps in a file."""
