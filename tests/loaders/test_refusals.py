"""What the JavaScript loader refuses, and what it says that it left out. `in_loader` checks that neither leaks."""

import json

import pytest

from jolt_assets import jcol
from tests.loaders.running import Job, in_loader
from tests.support.documents import MISSING, body, control, conveyor, cube, document, joint, record, shape, write

pytestmark = pytest.mark.jolt

HULL = jcol.encode(jcol.ConvexGeometry(cube()))
LINE = [[0, 0, 0], [1, 0, 0], [2, 0, 0], [3, 0, 0]]
SQUARE = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]]
BAD_PATHS = [
    "../hull.jcol",
    "a/../../hull.jcol",
    "..\\hull.jcol",
    "/hull.jcol",
    "\\hull.jcol",
    "C:hull.jcol",
    "a:b",
    ".",
    "nul.jcol",
]


def hull(path, kind="convex"):
    return document(shape(), shape(kind, buffer=path))


def joined(kind="hinge", **fields):
    return document(bodies=[body()], joints=[joint(kind, **fields)])


REFUSED = {
    "no such parent": (document(controls=[control(parent_body="door")]), "unknown-body", "/controls/0/parent_body"),
    "no such carrier": (
        document(controls=[control(parent_control="lid")]),
        "unknown-control",
        "/controls/0/parent_control",
    ),
    "riding on each other": (
        document(controls=[control(key="a", parent_control="b"), control(key="b", parent_control="a")]),
        "parent-cycle",
        "/controls/0/parent_control",
    ),
    "mesh on a control": (document(controls=[control(shapes=[shape("mesh")])]), "static-only-shape", "/controls/0"),
    "extras that are no object": (document(extras=[1]), "bad-value", "/extras"),
    "not JSON": ("{", "json-syntax", ""),
    "not an object": ("[]", "bad-value", ""),
    "another format": (document(format="other"), "not-a-document", "/format"),
    "newer": (document(shape("blob"), version=4), "unknown-version", "/version"),
    "version as text": (document(version="3"), "unknown-version", "/version"),
    "unknown shape": (document(shape(), shape("blob")), "unknown-type", "/shapes/1/type"),
    "inherited name": (document(shape("constructor")), "unknown-type", "/shapes/0/type"),
    "untyped shape": (document(shape(type=MISSING)), "missing-field", "/shapes/0/type"),
    "unknown joint": (joined("gear"), "unknown-type", "/joints/0/type"),
    "unknown control": (document(controls=[control("pedal")]), "unknown-type", "/controls/0/type"),
    "unknown motion": (document(body={"motion": "soft"}), "bad-value", "/body/motion"),
    "no radius": (document(shape("sphere", radius=MISSING)), "missing-field", "/shapes/0/radius"),
    "beyond float32": (document(shape(size=[1, 1e39, 1])), "bad-value", "/shapes/0/size"),
    "no rotation": (document(shape(rotation=[0, 0, 0, 0])), "bad-value", "/shapes/0/rotation"),
    "short capsule": (document(shape("capsule", height=0.1)), "jolt-refused", "/shapes/0"),
    "line": (
        document(bodies=[body(), body("b", shapes=[shape(), shape("convex", points=LINE)])]),
        "jolt-refused",
        "/bodies/1/shapes/1",
    ),
    "no shapes": (document(bodies=[body(shapes=[])]), "jolt-refused", "/bodies/0"),
    "flat and dynamic": (document(shape("convex", points=SQUARE), body={"motion": "dynamic"}), "no-volume", "/body"),
    "moving mesh": (document(shape(), shape("mesh"), body={"motion": "kinematic"}), "static-only-shape", "/body"),
    "index": (document(shape("mesh", triangles=[[0, 1, 8]])), "index-out-of-range", "/shapes/0"),
    "negative index": (document(shape("mesh", triangles=[[0, 1, -1]])), "index-out-of-range", "/shapes/0"),
    "heights": (document(shape("heightfield", sample_count=5)), "height-count", "/shapes/0"),
    "same key": (document(bodies=[body(), body()]), "duplicate-key", "/bodies/1"),
    "reserved key": (document(shapes=[], bodies=[body("root")]), "reserved-key", "/bodies/0"),
    "two belts": (document(conveyors=[conveyor(), conveyor()]), "duplicate-conveyor", "/conveyors/1"),
    "no such body": (joined(body_b="wall"), "unknown-body", "/joints/0/body_b"),
    "no such layer": (document(body={"layer": "cargo"}), "unknown-layer", "/body/layer"),
    "one end": (joined(body_b="door"), "joint-same-body", "/joints/0"),
    "hinge limits": (joined(limits=[10, 20]), "bad-value", "/joints/0/limits"),
    "angles": (document(controls=[control("lever", min_angle=40)]), "angle-order", "/controls/0"),
    "full world": (
        document(bodies=[body()], joints=[joint()], controls=[control()], settings={"max_bodies": 2}),
        "too-many-bodies",
        "/controls/0",
    ),
    "huge world": (document(settings={"max_bodies": 2**23}), "out-of-memory", "/settings/max_bodies"),
    "layers": (document(layers=[record(key=f"l{n}", ignores=["default"]) for n in range(32)]), "too-many-layers", ""),
    "no buffer": (hull("none.jcol"), "unreadable-file", "/shapes/1/buffer"),
    "cut buffer": (hull("cut.jcol"), "jcol-truncated", "/shapes/1/buffer"),
    "wrong kind": (hull("hull.jcol", "mesh"), "buffer-kind", "/shapes/1/buffer"),
    **{path: (hull(path), "bad-buffer-path", "/shapes/1/buffer") for path in BAD_PATHS},
}
ACCEPTED = {
    "either slash": (hull(".\\sub/..\\hull.jcol"), []),
    "byte order mark": (json.dumps(document()).encode("utf-8-sig"), []),
    "UTF-16": (json.dumps(document()).encode("utf-16"), []),
    "whole numbers as GameMaker writes them": (document(shape("heightfield", sample_count=4.0), version=3.0), []),
    "large world": (document(settings={"max_bodies": 1_000_000}), []),
    "unknown fields": (document(shape(**{"a/b": 1}), colour="red"), ["/shapes/0/a~1b", "/colour"]),
    "not in Jolt": (
        document(shape(cache_key="k"), body={"impact_sensor": {}}),
        ["/body/impact_sensor", "/shapes/0/cache_key"],
    ),
    "bad triangles": (document(shape("mesh", triangles=[[0, 1, 2], [0, 0, 1], [1, 2, 0]])), ["/shapes/0"]),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    outside = tmp_path_factory.mktemp("refusals")
    for path, data in {"hull.jcol": HULL, "asset/hull.jcol": HULL, "asset/cut.jcol": HULL[:-1]}.items():
        write(outside / path, data)
    return in_loader({name: Job(case[0]) for name, case in (REFUSED | ACCEPTED).items()}, outside / "asset")


@pytest.mark.parametrize("name", REFUSED)
def test_it_is_refused_with_its_cause_and_place(results, name):
    result = results[name]
    assert (result.get("code"), result.get("pointer"), result.get("bodies_left")) == (*REFUSED[name][1:], 0)


def test_jolts_own_words_are_passed_on(results):
    assert results["short capsule"]["message"] == "/shapes/0: Jolt says: Invalid height"


@pytest.mark.parametrize("name", ACCEPTED)
def test_it_loads_and_says_what_it_left_out(results, name):
    assert results[name].get("not_loaded", results[name]) == ACCEPTED[name][1]


def test_a_link_does_not_lead_out_of_the_folder(tmp_path):
    target = write(tmp_path / "hull.jcol", HULL)
    (tmp_path / "asset").mkdir()
    try:
        (tmp_path / "asset" / "link.jcol").symlink_to(target)
    except OSError:
        pytest.skip("this account may not make links")
    assert in_loader({"link": Job(hull("link.jcol"))}, tmp_path / "asset")["link"]["code"] == "bad-buffer-path"
