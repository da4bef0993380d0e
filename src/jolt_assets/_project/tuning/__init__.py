"""Moving hand edits and cures of built documents into their models' `.toml` files."""
