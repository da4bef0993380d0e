"""JSON as text: encodings, syntax, positions and layout. Nothing here knows of assets."""
