"""What each shape and control is: its solids, axis, range and mass. Nothing here imports numpy."""
