"""The `jolt-assets` command. Its flags and output are public; its Python modules are not."""
