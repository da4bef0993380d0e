"""Each rule, on a document that breaks it in one way, and on the sound edge of its range."""

import math

import pytest

from jolt_assets._base.catalogue import find_rule
from tests.support.documents import (
    CUBE_TRIANGLES,
    MISSING,
    SPRING,
    body,
    codes,
    control,
    conveyor,
    cube,
    detent,
    document,
    everything,
    findings,
    joint,
    periodic,
    record,
    shape,
)

DYNAMIC = {"motion": "dynamic"}
AN_ID = "abcdef12-0000-4000-8000-00000000000a"
DRIVE = {"target": 0, "max_effort": 5, **SPRING}


def panel(*controls):
    return document(controls=list(controls))


def jointed(*joints):
    return document(bodies=[body()], joints=list(joints))


def notched(*detents, kind="lever", **fields):
    return panel(control(kind, detents=list(detents), **fields))


def wheel(**fields):
    return panel(control("wheel", periodic_detents=periodic(**fields)))


def ball_points(count, radius=1.0):
    heights = [1 - (2 * index + 1) / count for index in range(count)]
    rings = [(radius * math.sqrt(1 - z * z), 2.399963 * index, radius * z) for index, z in enumerate(heights)]
    return [[r * math.cos(angle), r * math.sin(angle), z] for r, angle, z in rings]


def mesh(vertices=None, triangles=CUBE_TRIANGLES):
    return document(shape("mesh", vertices=vertices or cube(), triangles=triangles))


def field(**fields):
    return document(shape("heightfield", **fields))


def layers(count):
    return [record(key=f"layer_{index}") for index in range(count)]


def spread_detents(count):
    return [detent(value=index / count, capture_range=0.001) for index in range(count)]


SOUP = [cube()[corner] for triangle in CUBE_TRIANGLES for corner in triangle]
SLAB_THAT_JOLT_REJECTS = [
    [-301.526, -325.387, 250.245],
    [-284.527, -354.787, 243.168],
    [-291.083, -343.103, 245.893],
    [-306.88, -323.261, 252.343],
    [-306.326, -320.941, 252.164],
    [-298.142, -325.37, 248.916],
    [-289.094, -355.335, 244.933],
    [-284.369, -353.653, 243.124],
]
C0, S0 = "/controls/0", "/shapes/0"

# The code, basis and pointer of the one finding that each document has.
# fmt: off
BROKEN = [
    ("not-a-document", "upstream", "", {"name": "package"}),
    ("not-a-document", "upstream", "", [1, 2]),
    ("missing-version", "upstream", "", document(version=MISSING)),
    *[("unknown-version", "upstream", "/version", document(version=bad)) for bad in (0, 4, 2.5, "3", True, None)],
    ("version-too-low", "upstream", "/controls", document(version=2, controls=[control()])),
    ("version-too-low", "project", "/bodies", document(version=1, bodies=[body()])),
    ("version-too-low", "project", "/settings", document(version=1, settings={})),
    ("empty-document", "project", "/shapes", document(shapes=[], controls=[])),
    ("invalid-choice", "upstream", "/format", document(format="JoltPhysics-Authoring")),
    ("invalid-choice", "project", "/body/motion", document(body={"motion": "Dynamic"})),
    ("invalid-choice", "project", "/settings/stepping_mode", document(settings={"stepping_mode": 1})),
    ("missing-field", "upstream", "", document(format=MISSING)),
    ("missing-field", "project", "", document(shapes=MISSING)),
    ("missing-field", "project", S0, document(shape(size=MISSING))),
    ("missing-field", "project", S0, document(shape(type=MISSING))),
    ("missing-field", "project", S0, document(shape("convex", points=MISSING))),
    ("missing-field", "project", S0, document(shape("mesh", triangles=MISSING))),
    ("missing-field", "project", "/bodies/0", document(bodies=[body(key=MISSING)])),
    ("missing-field", "project", C0, panel(control("lever", min_angle=MISSING))),
    ("missing-field", "project", C0, panel(control("wheel", min_angle=0))),
    *[("missing-field", "upstream", C0, panel(control(**{name: MISSING})))
      for name in ("key", "type", "position", "rotation", "mass", "resistance", "auto_return", "target", "drive",
                   "detents", "size", "travel", "initial_value", "pressed_threshold", "released_threshold")],
    ("missing-field", "upstream", C0, panel(control("joystick", target=MISSING))),
    ("missing-field", "upstream", f"{C0}/detents/0", notched(detent(value=0, damping=MISSING))),
    ("missing-field", "upstream", f"{C0}/periodic_detents", wheel(max_torque=MISSING)),
    ("unknown-field", "project", "/body/fricton", document(body={"fricton": 1})),
    ("unknown-field", "project", "/a~1b~0", document(**{"a/b~": 1})),
    ("unknown-field", "project", f"{C0}/auto_return", panel(control("wheel", auto_return=True))),
    ("unknown-field", "project", "/joints/0/limits", jointed(joint("ball", limits=[0, 1]))),
    ("unknown-type", "project", f"{S0}/type", document(shape("torus", thickness=1))),
    ("unknown-type", "project", f"{C0}/type", panel(control("pedal"))),
    ("unknown-type", "project", "/joints/0/type", jointed(joint("gear"))),
    ("conflicting-fields", "project", "/joints/0/drive", jointed(joint(motor={"speed": 1, "max_effort": 1}, drive=DRIVE))),
    *[("wrong-type", "project", f"{S0}/radius", document(shape("sphere", radius=bad))) for bad in (True, "3", None, [1])],
    ("wrong-type", "project", f"{S0}/size", document(shape(size={"x": 1, "y": 1, "z": 1}))),
    ("wrong-type", "project", f"{S0}/size/1", document(shape(size=[1, "1", 1]))),
    ("wrong-type", "project", f"{S0}/type", document(shape(type=["box"]))),
    ("wrong-type", "project", S0, document("box")),
    ("wrong-type", "project", "/shapes", document(shapes={})),
    ("wrong-type", "project", "/name", document(name=None)),
    ("wrong-type", "project", "/body", document(body=None)),
    ("wrong-type", "project", f"{S0}/triangles/0/1", mesh(triangles=[[0, 1.5, 2]])),
    ("wrong-type", "upstream", f"{C0}/auto_return", panel(control(auto_return=1))),
    ("wrong-type", "upstream", f"{C0}/periodic_detents", panel(control("wheel", periodic_detents=False))),
    ("wrong-type", "upstream", f"{C0}/periodic_detents/count", wheel(count=12.5)),
    ("wrong-length", "project", f"{S0}/position", document(shape(position=[1, 2]))),
    ("wrong-length", "upstream", f"{C0}/rotation", panel(control(rotation=[0, 0, 0, 1, 0]))),
    ("out-of-range", "engine", f"{S0}/radius", document(shape("sphere", radius=0))),
    ("out-of-range", "engine", f"{S0}/size/2", document(shape(size=[1, 1, 0]))),
    ("out-of-range", "engine", f"{S0}/cell_size/0", field(cell_size=[-1, 1])),
    ("out-of-range", "engine", f"{S0}/triangles/0/0", mesh(triangles=[[-1, 1, 2]])),
    ("out-of-range", "upstream", f"{S0}/sample_count", field(sample_count=3, heights=[0] * 9)),
    ("out-of-range", "upstream", f"{S0}/sample_count", field(sample_count=513)),
    ("out-of-range", "upstream", f"{C0}/mass", panel(control(mass=0))),
    ("out-of-range", "upstream", f"{C0}/resistance", panel(control(resistance=-1))),
    ("out-of-range", "upstream", f"{C0}/radius", panel(control("knob", radius=-1))),
    ("out-of-range", "upstream", f"{C0}/detents/0/frequency", notched(detent(value=0, frequency=0))),
    ("out-of-range", "upstream", f"{C0}/periodic_detents/count", wheel(count=3601)),
    ("out-of-range", "upstream", f"{C0}/periodic_detents/release_angle", wheel(count=4, release_angle=45)),
    ("out-of-range", "project", f"{C0}/detents/0/value", notched(detent(value=1.5))),
    ("out-of-range", "project", f"{C0}/max_angle", panel(control("joystick", max_angle=90))),
    ("out-of-range", "project", f"{C0}/min_angle", panel(control("lever", min_angle=-181))),
    ("out-of-range", "project", f"{C0}/positions", panel(control("switch", positions=17))),
    ("out-of-range", "project", "/joints/0/drive/target", jointed(joint(drive={**DRIVE, "target": 181}))),
    ("out-of-range", "project", "/joints/0/anchor_a", jointed(joint(anchor_a=[0, 0, -1.001e9]))),
    ("out-of-range", "project", "/joints/0/anchor_b", jointed(joint(anchor_b=[8e8, 8e8, 0]))),
    ("out-of-range", "project", "/settings/max_sub_steps", document(settings={"max_sub_steps": 101})),
    ("float32-range", "engine", f"{S0}/position/0", document(shape(position=[-3.5e38, 0, 0]))),
    ("float32-range", "engine", f"{S0}/radius", document(shape("sphere", radius=1e-46))),
    ("float32-range", "engine", f"{S0}/radius", document(shape("sphere", radius=10**400))),
    ("float32-range", "upstream", f"{C0}/mass", panel(control(mass=1e39))),
    ("float32-range", "upstream", f"{C0}/size/0", panel(control("lever", size=[1e-50, 1, 1]))),
    ("invalid-uuid", "project", "/configuration_id", document(configuration_id=f"{{{AN_ID}}}")),
    ("invalid-uuid", "upstream", f"{C0}/id", panel(control(id=AN_ID + "\n"))),
    *[("invalid-key", "upstream", f"{C0}/key", panel(control(key=bad))) for bad in ("Start", "1a", "", "a" * 65, "é", "a\n")],
    ("invalid-key", "project", "/bodies/0/key", document(bodies=[body("a-b")])),
    *[("invalid-cache-key", "upstream", f"{S0}/cache_key", document(shape(cache_key=bad))) for bad in ("é", "a" * 256)],
    ("limit-exceeded", "upstream", "/shapes", document(*(shape() for _ in range(65)))),
    ("limit-exceeded", "upstream", "/bodies/0/shapes", document(bodies=[body(shapes=[shape() for _ in range(65)])])),
    ("limit-exceeded", "upstream", f"{S0}/points", document(shape("convex", points=[*cube() * 512, [0, 0, 0]]))),
    ("limit-exceeded", "upstream", f"{S0}/vertices", mesh(vertices=[*cube() * 8192, [0, 0, 0]])),
    ("limit-exceeded", "upstream", f"{S0}/triangles", mesh(triangles=[[0, 1, 2]] * 131073)),
    ("limit-exceeded", "upstream", f"{C0}/detents", notched(*spread_detents(257))),
    ("limit-exceeded", "upstream", "/layers", document(layers=layers(32))),
    ("limit-exceeded", "project", "/settings/max_bodies", document(settings={"max_bodies": 2}, bodies=[body()], controls=[control()])),
    ("too-few-items", "engine", "/bodies/0/shapes", document(bodies=[body(shapes=[])])),
    ("too-few-items", "engine", f"{S0}/points", document(shape("convex", points=cube()[:3]))),
    ("too-few-items", "engine", f"{S0}/triangles", mesh(triangles=[])),
    ("missing-id", "project", "", document(configuration_id=MISSING)),
    ("missing-id", "project", S0, document(shape(id=MISSING))),
    ("missing-id", "upstream", C0, panel(control(id=MISSING))),
    ("duplicate-id", "upstream", f"{C0}/id", document(shape(id=AN_ID), controls=[control(id=AN_ID.upper())])),
    ("duplicate-key", "upstream", "/controls/1/key", panel(control(key="a"), control("wheel", key="a"))),
    ("duplicate-key", "project", "/bodies/1/key", document(bodies=[body(), body()])),
    ("reserved-key", "project", "/bodies/0/key", document(bodies=[body("root")])),
    ("unnormalized-quaternion", "engine", f"{S0}/rotation", document(shape(rotation=[0, 0, 0, 1.0011]))),
    ("unnormalized-quaternion", "engine", f"{S0}/rotation", document(shape(rotation=[0] * 4), body=DYNAMIC)),
    ("unnormalized-quaternion", "upstream", f"{C0}/rotation", panel(control(rotation=[0, 0, 1, 1]))),
    *[("static-only-shape", "upstream", f"{S0}/type", document(shape(kind), body={"motion": motion}))
      for kind in ("mesh", "heightfield", "plane") for motion in ("dynamic", "kinematic")],
    ("ccd-not-allowed", "upstream", "/body/ccd", document(body={"ccd": True})),
    ("ccd-not-allowed", "upstream", "/bodies/0/ccd", document(bodies=[body(ccd=True, sensor=True)])),
    ("ccd-not-allowed", "upstream", "/body/ccd", document(shape("tapered_cylinder", top_radius=0), body={**DYNAMIC, "ccd": True})),
    ("speed-clamped", "engine", "/body/angular_velocity", document(body={**DYNAMIC, "angular_velocity": [0, 0, 90]})),
    ("capsule-too-short", "engine", f"{S0}/height", document(shape("capsule", radius=0.5, height=0.99))),
    ("capsule-too-short", "engine", f"{S0}/height", document(shape("tapered_capsule", height=0.49))),
    ("capsule-becomes-sphere", "engine", f"{S0}/height", document(shape("tapered_capsule", height=0.6))),
    ("cone-without-base", "engine", f"{S0}/bottom_radius", document(shape("tapered_cylinder", top_radius=0, bottom_radius=0), body=DYNAMIC)),
    ("cache-key-conflict", "project", "/shapes/1/cache_key", document(shape(cache_key="a"), shape("sphere", cache_key="a"))),
    ("threshold-order", "project", f"{C0}/released_threshold", panel(control(released_threshold=0.8))),
    ("threshold-order", "project", f"{C0}/released_threshold", panel(control(released_threshold=0.8 - 1e-12))),
    ("angle-order", "project", f"{C0}/min_angle", panel(control("knob", min_angle=720))),
    ("initial-angle-outside-limits", "project", f"{C0}/initial_angle", panel(control("crank", min_angle=0, max_angle=9, initial_angle=10))),
    ("outside-unit-disc", "project", f"{C0}/target", panel(control("joystick", target=[0.8, 0.8]))),
    ("outside-unit-disc", "project", f"{C0}/detents/0", notched(detent(x=1, y=-1), kind="joystick")),
    ("detent-range-order", "upstream", f"{C0}/detents/0/release_range", notched(detent(value=0, release_range=0.05))),
    ("detent-range-order", "upstream", f"{C0}/periodic_detents/release_angle", wheel(release_angle=5)),
    ("duplicate-detent", "upstream", f"{C0}/detents/1/value", notched(detent(value=1), detent(value=1.0))),
    ("duplicate-detent", "upstream", f"{C0}/detents/1", notched(detent(x=0, y=1), detent(x=0, y=1), kind="joystick")),
    ("periodic-detent-spacing", "upstream", f"{C0}/periodic_detents/capture_angle", wheel(capture_angle=15.1, release_angle=20)),
    ("periodic-detent-spacing", "upstream", f"{C0}/periodic_detents/release_angle", wheel(release_angle=30)),
    ("detents-overridden", "upstream", f"{C0}/detents", notched(detent(value=0), auto_return=True)),
    ("overlapping-detents", "project", f"{C0}/detents/1/capture_range", notched(detent(value=0.5), detent(value=0.59))),
    ("overlapping-detents", "project", f"{C0}/detents/1/capture_range", notched(detent(x=0, y=0), detent(x=0.05, y=0.05), kind="joystick")),
    ("joint-same-body", "project", "/joints/0/body_b", jointed(joint(body_b="door"))),
    ("joint-same-body", "project", "/joints/0", jointed(joint(body_a=None, body_b=MISSING))),
    ("joint-cannot-move", "engine", "/joints/0", jointed(joint(body_a=None))),
    ("zero-direction", "engine", "/joints/0/axis_b", jointed(joint(axis_b=[0, 1e-30, 0]))),
    ("zero-direction", "project", "/conveyors/0/direction", document(conveyors=[conveyor(direction=[0, 0, 0])])),
    ("joint-range", "engine", "/joints/0/limits", jointed(joint(limits=[10, 90]))),
    ("joint-range", "engine", "/joints/0/length", jointed(joint("rope", length=[2, 1]))),
    ("drive-target-clamped", "engine", "/joints/0/drive/target", jointed(joint("slider", limits=[1, 2], drive=DRIVE))),
    ("conveyor-host", "upstream", "/conveyors/0/body", document(body=DYNAMIC, conveyors=[conveyor()])),
    ("conveyor-host", "upstream", "/conveyors/0/body", document(body={"sensor": True}, conveyors=[conveyor()])),
    ("duplicate-conveyor", "project", "/conveyors/1/body", document(conveyors=[conveyor(), conveyor()])),
    ("conveyor-direction", "upstream", "/conveyors/0/direction", document(conveyors=[conveyor(direction=[0, 0, -2])])),
    ("conveyor-direction", "upstream", "/conveyors/0/direction",
     document(bodies=[body(motion="static", rotation=[0.7071068, 0, 0, 0.7071068])], conveyors=[conveyor(body="door", space="world")])),
    ("unknown-body", "project", "/joints/0/body_a", jointed(joint(body_a="dor"))),
    ("unknown-body", "project", "/joints/0/body_b", document(shapes=[], bodies=[body()], joints=[joint()])),
    ("unknown-body", "project", "/conveyors/0/body", document(conveyors=[conveyor(body="belt")])),
    ("unknown-layer", "project", "/body/layer", document(body={"layer": "cargo"})),
    ("unknown-layer", "project", "/layers/0/ignores/1", document(layers=[record(key="a", ignores=["a", "b"])])),
    ("unknown-layer", "project", "/conveyors/0/layers/0", document(conveyors=[conveyor(layers=["cargo"])])),
    ("false-inertia", "engine", "/shapes", document(shape(size=[0.02] * 3), body=DYNAMIC)),
    ("false-inertia", "engine", "/shapes", document(shape("convex", points=cube(0.02)), body=DYNAMIC)),
    ("false-inertia", "engine", "/body/mass", document(shape(size=[0.1] * 3), body={**DYNAMIC, "mass": 1e-4})),
    ("false-inertia", "engine", f"{C0}/mass", panel(control("knob", radius=0.005, height=0.01, mass=0.005))),
    ("mass-overflow", "engine", "/shapes", document(shape("sphere", radius=1e8), body=DYNAMIC)),
    ("degenerate-hull", "engine", f"{S0}/points", document(shape("convex", points=cube(0.0008)))),
    ("degenerate-hull", "engine", f"{S0}/points", document(shape("convex", points=[[n, 2 * n, 3 * n] for n in range(5)]))),
    ("flat-hull", "upstream", f"{S0}/points", document(shape("convex", points=cube(1, 1, 0)), body=DYNAMIC)),
    ("thin-hull", "engine", f"{S0}/points", document(shape("convex", points=cube(1, 1, 0.0009)))),
    ("tiny-hull", "engine", f"{S0}/points", document(shape("convex", points=ball_points(100, 0.005)))),
    ("distant-hull", "engine", f"{S0}/points", document(shape("convex", points=[[x + 2e5, y, z] for x, y, z in ball_points(50)]))),
    ("distant-hull", "engine", f"{S0}/points", document(shape("convex", points=SLAB_THAT_JOLT_REJECTS))),
    ("float32-range", "engine", f"{S0}/points", document(shape("convex", points=cube(1e10)))),
    ("float32-range", "engine", f"{S0}/cell_size", field(cell_size=[3e38, 1])),
    ("cone-without-base", "engine", f"{S0}/bottom_radius", document(shape("tapered_cylinder", top_radius=1e-50, bottom_radius=0))),
    ("wrong-type", "project", f"{S0}/vertices", mesh(vertices=[0] * 70000)),
    ("unused-body-options", "project", "/body", document(shapes=[], body=DYNAMIC, controls=[control()])),
    ("hull-vertex-limit", "upstream", f"{S0}/points", document(shape("convex", points=ball_points(257)))),
    ("index-out-of-range", "engine", f"{S0}/triangles/12/2", mesh(triangles=[*CUBE_TRIANGLES, [0, 1, 8]])),
    ("degenerate-triangle", "engine", f"{S0}/triangles/12", mesh(triangles=[*CUBE_TRIANGLES, [0, 1, 1]])),
    ("collapsed-triangle", "engine", f"{S0}/triangles/12",
     mesh([*cube(1e4), [1, 1, 1], [1.0001, 1, 1], [1, 3, 1]], [*CUBE_TRIANGLES, [8, 9, 10]])),
    ("duplicate-triangle", "engine", f"{S0}/triangles/12", mesh(triangles=[*CUBE_TRIANGLES, [2, 3, 0]])),
    ("inside-out-mesh", "engine", f"{S0}/triangles/0", mesh(triangles=[t[::-1] for t in CUBE_TRIANGLES])),
    ("mixed-winding", "engine", f"{S0}/triangles/11", mesh(triangles=[*CUBE_TRIANGLES[:11], CUBE_TRIANGLES[11][::-1]])),
    ("unwelded-seam", "engine", f"{S0}/triangles/0", mesh(SOUP, [[n, n + 1, n + 2] for n in range(0, 36, 3)])),
    ("height-count", "engine", f"{S0}/heights", field(heights=[0] * 15)),
    ("empty-heightfield", "engine", f"{S0}/heights", field(heights=[0, None] * 8)),
    ("height-precision", "engine", f"{S0}/heights/6", field(heights=[0] * 6 + [-9999] + [0] * 9)),
]

SOUND = {
    "everything": everything(),
    "only controls": document(shapes=[], controls=[control()]),
    "a button with upstream's figures": document(shapes=[], controls=[control(
        size=[0.12, 0.12, 0.03], mass=0.15, auto_return=True, drive={"max_force": 12, "frequency": 12, "damping": 1})]),
    "a version higher than needed": document(version=3),
    "whole numbers with a point": document(version=3.0, controls=[control("switch", positions=2.0)]),
    "the edges of float32": document(shape("sphere", radius=1.5e-45, position=[3.4028235e38, 0, 0])),
    "a quaternion at the tolerance": document(shape(rotation=[0, 0, 0, 1.001]), shape(rotation=[0, 0, 0.707, 0.707])),
    "the longest key": panel(control(key="a" * 64)),
    "one key in two categories": document(bodies=[body("a")], controls=[control(key="a")], layers=[record(key="a")]),
    "64 shapes": document(*(shape() for _ in range(64))),
    "31 layers and the default": document(layers=[*layers(31), record(key="default", ignores=["layer_0"])]),
    "256 detents": notched(*spread_detents(256)),
    "detents that touch": notched(detent(value=0.2), detent(value=0.3)),
    "capture of half a step": wheel(count=3600, capture_angle=0.05, release_angle=0.09),
    "thresholds at 0 and 1": panel(control(released_threshold=0, pressed_threshold=1)),
    "a tilt on the rim": panel(control("joystick", target=[0.70711, -0.70711])),
    "a tiny button, which cannot turn": panel(control(size=[0.005] * 3, mass=0.001)),
    "a capsule that is a sphere": document(shape("capsule", radius=0.1, height=0.2)),
    "a cone": document(shape("tapered_cylinder", top_radius=0), body=DYNAMIC),
    "one geometry under one cache key": document(shape(cache_key="a"), shape(cache_key="a", position=[5, 0, 0])),
    "a 21 mm cube": document(shape(size=[0.021] * 3), body=DYNAMIC),
    "tiny parts far apart": document(*(shape(size=[0.01] * 3, position=[x, 0, 0]) for x in (0, 1)), body=DYNAMIC),
    "a plate of 1.1 mm": document(shape("convex", points=cube(1, 1, 0.0011))),
    "a wall 2 km away": document(shape("convex", points=cube(4, 0.05, 3, at=(2000, 0, 0)))),
    "a hull 10 km away": document(shape("convex", points=cube(1, at=(1e4, 0, 0)))),
    "256 vertices among 4096 points": document(shape("convex", points=ball_points(256) + ball_points(3840, 0.5))),
    "a static mesh sensor": document(shape("mesh"), body={"sensor": True}),
    "steep terrain with large cells": field(cell_size=[20, 20], heights=[15 * (index % 4) for index in range(16)]),
    "a hole written as the greatest float32": field(heights=[3.4028235e38] + [0] * 15),
    "the farthest anchor": jointed(joint(anchor_a=[1e9, 0, 0])),
    "a slider that starts apart": jointed(joint("slider", limits=[1, 2])),
}
# fmt: on


@pytest.mark.parametrize(("code", "basis", "pointer", "data"), BROKEN, ids=[f"{c[0]}{c[2]}" for c in BROKEN])
def test_a_broken_document_has_its_one_finding(code, basis, pointer, data):
    found = findings(data)
    assert [(finding.code, finding.basis, finding.pointer) for finding in found] == [(code, basis, pointer)]
    (finding,) = found
    assert finding.severity == find_rule(code).severity
    assert finding.basis in find_rule(code).bases
    assert all([finding.message, finding.hint, finding.actual, finding.line, finding.column])
    assert finding.expected or code == "unknown-field"


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_document_has_no_finding(name):
    assert findings(SOUND[name]) == []


def test_one_run_reports_every_fault_of_every_record():
    data = document(
        shape("sphere", radius=-1, rotation=[0, 0, 1, 1]),
        "box",
        shape("convex", points=cube(1, 1, 0), position="here"),
        version=2,
        controls=[
            control(key="a", mass="heavy", released_threshold=0.9, colour="red"),
            control("pedal", key="a", mass=0),
            control("lever", drive=None, detents=[detent(value=2, release_range=0.01), detent(value=2)]),
        ],
    )
    assert {(finding.pointer, finding.code, finding.key) for finding in findings(data)} == {
        ("/shapes/0/radius", "out-of-range", None),
        ("/shapes/0/rotation", "unnormalized-quaternion", None),
        ("/shapes/1", "wrong-type", None),
        ("/shapes/2/position", "wrong-type", None),
        ("/shapes/2/points", "flat-hull", None),
        ("/controls", "version-too-low", None),
        ("/controls/0/mass", "wrong-type", "a"),
        ("/controls/0/released_threshold", "threshold-order", "a"),
        ("/controls/0/colour", "unknown-field", "a"),
        ("/controls/1/type", "unknown-type", "a"),
        ("/controls/1/key", "duplicate-key", "a"),
        ("/controls/1/mass", "out-of-range", "a"),
        ("/controls/2/drive", "wrong-type", "lever"),
        ("/controls/2/detents/0/value", "out-of-range", "lever"),
        ("/controls/2/detents/0/release_range", "detent-range-order", "lever"),
        ("/controls/2/detents/1/value", "out-of-range", "lever"),
        ("/controls/2/detents/1/value", "duplicate-detent", "lever"),
    }


def test_a_broken_body_is_not_also_missing_for_its_joint():
    assert codes(document(bodies=[body(mass=0)], joints=[joint()])) == ["out-of-range"]


def test_a_mesh_with_no_triangle_left_is_an_error():
    assert codes(mesh(cube(0.0009))) == ["mesh-rejected", "degenerate-triangle"]


def test_a_bad_index_hides_no_other_fault_of_the_mesh():
    found = findings(mesh(triangles=[[0, 1, 99], *CUBE_TRIANGLES, [0, 0, 1]]))
    assert [finding.pointer for finding in found] == [f"{S0}/triangles/0/2", f"{S0}/triangles/13"]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (document(body={"fricton": 1}), 'did you mean "friction"?'),
        (document(body={"linearDamping": 1}), 'did you mean "linear_damping"?'),
        (document(motion="dynamic"), "inside `body`"),
        (panel(control("lever", drive={"max_force": 1, **SPRING})), 'did you mean "max_torque"?'),
        (document(shape("cube")), 'Did you mean "box"?'),
        (panel(control(key="Start Button")), '"start_button"'),
        (jointed(joint(body_a="dor")), 'Did you mean "door"?'),
        (mesh(triangles=[[corner + 1 for corner in triangle] for triangle in CUBE_TRIANGLES]), "count from 1"),
        (document(shape("convex", points=cube(1, 1, 0.0009))), "keep about 4 of its 8 vertices, and lose 83%"),
        (field(heights=[0] * 6 + [-9999] + [0] * 9), "-9999 at row 1, column 2 is a spike"),
        (field(heights=[0, 6, 12, 18] * 4), "is so steep"),
        (document(shape(size=[0.02] * 3), body=DYNAMIC), "6,000 times too much"),
    ],
)
def test_a_finding_says_what_was_probably_meant_or_will_happen(data, words):
    assert any(words in f"{finding.message} {finding.hint}" for finding in findings(data))


def test_the_mass_that_false_inertia_advises_is_enough():
    (finding,) = findings(document(shape(size=[0.01] * 3), body=DYNAMIC))
    advised = float(finding.hint.split()[3])
    assert codes(document(shape(size=[0.01] * 3), body={**DYNAMIC, "mass": advised})) == []
