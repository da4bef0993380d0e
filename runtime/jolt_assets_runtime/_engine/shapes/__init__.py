"""The geometry of shapes: what collides, what a ray hits, and what is drawn."""
