"""Running the `jolt-assets` command on a copy of the open scene."""
