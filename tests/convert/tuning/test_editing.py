"""Setting a property in a `.toml`, however that is laid out."""

from pathlib import Path

import pytest

from jolt_assets._convert.tuning.editing import with_properties
from jolt_assets._convert.tuning.tracing import Trace

NEXT = "\n# About the rest\n[options]\nscale = 2\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "[objects.Crate]\nmass = 20\n"),
        ("# ours", "# ours\n\n[objects.Crate]\nmass = 20\n"),
        (f"[objects.Crate]\nccd = true\n{NEXT}", f"[objects.Crate]\nccd = true\nmass = 20\n{NEXT}"),
        ("[objects.Crate]\njolt_mass=1 # kg\nfriction = 1\n", "[objects.Crate]\njolt_mass=20 # kg\n"),
        ("objects.Crate.mass = 1\n", "objects.Crate.mass = 20\n"),
        ("[objects]\nCrate = { mass = 1 }\n", "[objects]\nCrate = { mass = 20 }\n"),
        ("[objects.Crate.001]\nmass = 1\n", "[objects.Crate]\nmass = 20\n\n[objects.Crate.001]\nmass = 1\n"),
    ],
)
def test_only_the_property_changes(before, after):
    traces = [Trace("Crate", "mass", 20.0), Trace("Crate", "friction", None)]
    assert with_properties(Path("crate.glb"), before.encode(), traces).decode() == after
