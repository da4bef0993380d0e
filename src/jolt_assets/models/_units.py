"""The unit of each field whose name alone tells it, in whichever model it is."""

_FIELDS_BY_UNIT = {
    "kg": "mass",
    "m": "position size radius height top_radius bottom_radius handle_radius handle_height travel "
    "anchor_a anchor_b length center_of_mass_offset",
    "°": "min_angle max_angle initial_angle capture_angle release_angle rotation_step",
    "m/s": "velocity",
    "rad/s": "angular_velocity",
    "N": "max_force center_strength",
    "N·m": "max_torque rotation_strength",
    "N·s": "min_value",
    "Hz": "frequency fixed_frame_rate",
}
UNITS = {name: unit for unit, names in _FIELDS_BY_UNIT.items() for name in names.split()}
