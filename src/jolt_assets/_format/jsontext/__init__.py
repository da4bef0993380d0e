"""JSON as text: syntax, positions and layout. Nothing here knows of assets."""
