"""What the scene converts to, kept up to date and drawn in the viewport."""
