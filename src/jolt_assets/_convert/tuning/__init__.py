"""What a model's `.toml` says, and which property of which object gives each value of a document."""
