"""What changed between two assets, in physical terms."""
