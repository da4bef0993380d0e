"""How well collider shapes fit a visible model. `measure.measure_fit` is the way in."""
