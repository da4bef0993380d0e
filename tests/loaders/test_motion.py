"""Bodies, joints, belts and settings move in the JavaScript loader as they do in the runtime, step by step."""

from dataclasses import replace

import pytest

from tests.loaders.running import ASKEW, YAWED, Job, degrees_apart, in_both, metres_apart, track, turn
from tests.support.documents import MISSING, body, conveyor, document, joint, record, shape

pytestmark = pytest.mark.jolt

# Both take the same steps, so they differ by rounding and by what ten solver passes leave. A wrong sign, unit or
# frame is off by centimetres at least.
METRES, DEGREES = 0.003, 0.5
STEPS = 45
FLOOR = shape("box", size=[12, 12, 1], position=[0, 0, -0.5])
WEIGHTLESS = {"gravity_factor": 0}


def crate(key="crate", size=(0.4, 0.3, 0.2), **fields):
    return body(key, **{"shapes": [shape("box", size=list(size))], "mass": 5, "position": [0, 0, 0.1], **fields})


def scene(*bodies, pose=ASKEW, steps=STEPS, **fields):
    return Job(document(**{"shapes": [], "bodies": list(bodies), **fields}), steps, pose)


def on_floor(*bodies, **fields):
    return scene(*bodies, **{"shapes": [FLOOR], "pose": YAWED, **fields})


def pinned(kind, options=None, **fields):
    """A crate whose far end is joined to the world."""
    ends = {"body_a": "crate", "body_b": None, "anchor_a": [-0.5, 0, 0], "anchor_b": [-0.5, 0, 0.1]}
    return scene(crate(**options or {}), joints=[joint(kind, **{"key": "it", **ends, **fields})])


def centred(kind, options=None, apart=0, **fields):
    """Joined at its centre of mass, where ten passes solve a joint exactly. `apart` is the travel at the start."""
    return pinned(kind, WEIGHTLESS | (options or {}), anchor_a=[0, 0, 0], anchor_b=[0, -apart, 0.1], **fields)


def paired(kind, **fields):
    """Two tumbling crates, each turned its own way, with an axis that they share: the asset's Y."""
    a = crate("a", position=[0.6, 0, 0], rotation=turn((0, 0, 1), 90), velocity=[0, 1, 0], angular_velocity=[1, 2, 0])
    b = crate("b", position=[0, 0, 0], rotation=turn((1, 0, 0), 90), mass=9, center_of_mass_offset=[0.05, 0.02, 0])
    ends = {"anchor_a": [0, 0.3, 0], "anchor_b": [0.3, 0, 0], "axis_a": [2, 0, 0], "axis_b": [0, 0, -3]}
    return scene(a, b, joints=[joint(kind, **{"key": "it", "body_a": "a", "body_b": "b", **ends, **fields})])


def whirling(kind):
    """Three crates in a row that spin as one. Ten passes leave much unsolved, so the last step's impulses matter."""
    spin = {"angular_velocity": [3, 0, 12], **WEIGHTLESS}
    crates = [crate(f"c{x}", position=[x, 0, 0], velocity=[0, 12 * x, 0], mass=9 - 4 * x, **spin) for x in range(3)]
    ends = {"anchor_a": [-0.5, 0, 0], "anchor_b": [0.5, 0, 0], "axis_a": [0, 1, 4], "axis_b": [0, 1, 4]}
    joints = [joint(kind, key=f"j{x}", body_a=f"c{x + 1}", body_b=f"c{x}", **ends) for x in range(2)]
    return scene(*crates, joints=joints, steps=12)


def belt(cargo=None, host=None, cargo_first=False, **fields):
    host = body("belt", **{"motion": "static", "shapes": [FLOOR], "friction": 0.8, **(host or {})})
    bodies = [host, crate(**{"friction": 0.5, **(cargo or {})})][:: -1 if cargo_first else 1]
    return scene(*bodies, pose=YAWED, layers=[record(key="cargo")], conveyors=[conveyor(body="belt", **fields)])


def drive(target, effort=200):
    return {"target": target, "max_effort": effort, "frequency": 4, "damping": 1}


def motor(speed, effort=200):
    return {"speed": speed, "max_effort": effort}


SPINNING = {"velocity": [1, -2, 3], "angular_velocity": [2, 1, -3]}
BULLET = {"size": (0.1, 0.1, 0.1), "position": [0, 0, 1], "velocity": [0, 0, -150]}
TAUT = pinned("rope", {"velocity": [0, 0, -2]}, anchor_a=[0, 0, 0], anchor_b=[0, 0, 1])
GHOSTS = [record(key="ghost", ignores=["default"])]
CASES = {
    "thrown": scene(crate(**SPINNING, rotation=turn((1, 1, 0), 30), center_of_mass_offset=[0.1, 0, 0.2])),
    "damped": scene(crate(**SPINNING, linear_damping=2, angular_damping=0.7, gravity_factor=-0.5)),
    "too fast": scene(crate(velocity=[600, 0, 0], angular_velocity=[0, 60, 0]), steps=5),
    "kinematic": scene(crate(**SPINNING, motion="kinematic")),
    "character": scene(crate(character=True, gravity_factor=0.5), crate("other", position=[3, 0, 0])),
    "gravities": scene(
        crate(character=True),
        crate("other", position=[3, 0, 0]),
        settings={"object_gravity": [1, 0, -2], "character_gravity": [0, 3, 0], "fixed_frame_rate": 90},
    ),
    "sliding": on_floor(crate(velocity=[2, 0, 0], friction=0.9), body={"friction": 0.3}),
    "bouncing": on_floor(crate(shapes=[shape("sphere", radius=0.1)], position=[0, 0, 0.6], restitution=0.7)),
    "sleepless": on_floor(crate(allow_sleeping=False), crate("other", position=[3, 0, 0.1])),
    "sensor": on_floor(crate(), body={"sensor": True}),
    "tunnelling": on_floor(crate(**BULLET), steps=3),
    "swept": on_floor(crate(**BULLET, ccd=True), steps=3),
    "ignored layer": on_floor(crate(layer="ghost"), crate("other", position=[0, 0, 0.15]), layers=GHOSTS),
    "ignoring floor": on_floor(crate(), crate("other", layer="ghost"), layers=GHOSTS, body={"layer": "ghost"}),
    "ball": pinned("ball", type=MISSING),
    "weld": pinned("weld", SPINNING),
    "hinge": pinned("hinge"),
    "hinge at its upper limit": centred("hinge", {"angular_velocity": [0, 2, 0]}, limits=[-10, 25]),
    "hinge at its lower limit": centred("hinge", {"angular_velocity": [0, -2, 0]}, limits=[-10, 25]),
    "hinge that is struck": pinned("hinge", WEIGHTLESS | {"velocity": [0, 0, -1]}, limits=[-10, 25]),
    "locked hinge": pinned("hinge", limits=[0, 0]),
    "hinge without stops": pinned("hinge", limits=[-180, 180], motor=motor(6)),
    "hinge friction": pinned("hinge", friction=6),
    "hinge motor": pinned("hinge", WEIGHTLESS, motor=motor(1)),
    "weak hinge motor": pinned("hinge", WEIGHTLESS, motor=motor(-5, 2)),
    "hinge drive": pinned("hinge", WEIGHTLESS, drive=drive(-40) | {"frequency": 12}),
    "hinge drive past its limit": pinned("hinge", WEIGHTLESS, drive=drive(90), limits=[0, 30]),
    "hinge with axes apart": pinned("hinge", WEIGHTLESS, axis_b=[0, 1, 0.1], motor=motor(1)),
    "hinge with axes far apart": pinned("hinge", axis_b=[0, 1, 2], limits=[-10, 10]),
    "hinge with axes opposed": centred("hinge", axis_b=[0, -1, 0]),
    "slider": pinned("slider"),
    "slider with axes far apart": pinned("slider", axis_b=[0, -1, 1]),
    "slider at its upper limit": centred("slider", {"velocity": [0, 1, 0]}, limits=[-0.1, 0.21]),
    "slider with limits off zero": centred("slider", apart=1, limits=[0.81, 1.21], motor=motor(-0.5)),
    "slider drive off zero": centred("slider", apart=-1, limits=[-2, -0.5], drive=drive(-0.7)),
    "locked slider": centred("slider", limits=[0.1, 0.1]),
    "slider friction": pinned("slider", WEIGHTLESS | {"velocity": [0, 1, 0]}, friction=10),
    "weak slider motor": pinned("slider", WEIGHTLESS, motor=motor(3, 5)),
    "rope": pinned("rope", {"velocity": [0, 0, 2]}, anchor_b=[-0.5, 0, 1]),
    **{  # wherever it stands, and so however Jolt rounds
        f"taut rope at {x}": replace(TAUT, pose=ASKEW | {"position": [x, -2, 1.5]}) for x in (0, 1, 3, 7, 20, 90)
    },
    "rope with a length": pinned("rope", anchor_b=[-0.5, 0, 1], length=[0.5, 1.2]),
    "bungee": pinned("rope", anchor_b=[-0.5, 0, 1], spring={"frequency": 2}),
    "rod": pinned("spring", {"velocity": [0, 0, 2]}, anchor_b=[-0.5, 0, 1]),
    "spring": pinned("spring", anchor_b=[-0.5, 0, 1], length=[0.5, 0.5], spring={"frequency": 1.5, "damping": 0.1}),
    "world as body_a": pinned(
        "hinge", WEIGHTLESS, body_a=None, body_b="crate", anchor_a=[-0.5, 0, 0.1], anchor_b=[-0.5, 0, 0], motor=motor(1)
    ),
    "paired ball": paired("ball"),
    "paired weld": paired("weld"),
    "paired hinge": paired("hinge", drive=drive(50), limits=[-20, 70]),
    "paired slider": paired("slider", motor=motor(0.5)),
    "paired spring": paired("spring", anchor_b=[0, 0, 0], spring={"frequency": 3}),
    **{f"whirling {kind}": whirling(kind) for kind in ("ball", "hinge", "slider", "weld")},
    "joined": on_floor(crate(), joints=[joint("rope", key="it", body_a="crate", length=[0, 9])]),
    "colliding": on_floor(crate(), joints=[joint("rope", key="it", body_a="crate", length=[0, 9], collide=True)]),
    "belt": belt(),
    "belt after its cargo": belt(cargo_first=True, direction=[3, 4, 0], speed=-1.5),
    "belt in world space": belt(space="world"),
    "belt that points uphill": belt(direction=[0, 1, 1]),
    "belt of another layer": belt(layers=["cargo"]),
    "belt of its layer": belt({"layer": "cargo"}, layers=["cargo"]),
    "belt upside down": belt(host={"rotation": turn((1, 0, 0), 180), "position": [0, 0, -1]}),
    "moving belt": belt(host={"motion": "kinematic", "velocity": [0.5, 0, 0]}, cargo_first=True),
    "ball on a belt": belt({"shapes": [shape("sphere", radius=0.1)]}),
}
FRAME_TIMES = [1 / 180] * 3 + [0, 0.01, 0.03, 0.2, 0.001, 0.001, 0.02]
CLOCKS = {
    mode: Job(scene(crate(), settings={"stepping_mode": mode, "max_sub_steps": 3}).document, frame_times=FRAME_TIMES)
    for mode in ("fixed", "semi_fixed", "variable")
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return in_both(CASES | CLOCKS, tmp_path_factory.mktemp("motion"))


@pytest.mark.parametrize("name", CASES)
def test_it_moves_as_in_the_runtime(results, name):
    both = results[name]
    assert both[0]["not_loaded"] == []
    for key in both[1]["last"]["bodies"]:
        assert metres_apart(*(track(one, "bodies", key, "position") for one in both)) < METRES
        assert degrees_apart(*(track(one, "bodies", key, "rotation") for one in both)) < DEGREES
        assert both[0]["last"]["bodies"][key]["is_active"] == both[1]["last"]["bodies"][key]["is_active"]
    for key in both[1]["last"]["joints"]:
        first = int("opposed" in name)  # there is no angle about opposed axes
        theirs, ours = (track(one, "joints", key)[first:] for one in both)
        assert theirs == pytest.approx(ours, abs=DEGREES if "hinge" in name or "world" in name else METRES)


@pytest.mark.parametrize(
    ("name", "value", "tolerance"),
    [
        ("hinge at its upper limit", 25, DEGREES),
        ("hinge at its lower limit", -10, DEGREES),
        ("hinge motor", 42.97, DEGREES),  # 1 rad/s for 0.75 s
        ("world as body_a", 42.97, DEGREES),
        ("hinge drive", -40, DEGREES),
        ("slider at its upper limit", 0.21, METRES),
        ("slider with limits off zero", 0.81, METRES),
        ("slider drive off zero", -0.7, METRES),
        ("locked slider", 0.1, METRES),
    ],
)
def test_a_joint_ends_where_its_record_says(results, name, value, tolerance):
    assert results[name][0]["last"]["joints"]["it"] == pytest.approx(value, abs=tolerance)


@pytest.mark.parametrize(
    ("falls", "stays"),
    [("joined", "colliding"), ("tunnelling", "swept"), ("sensor", "sliding"), ("ignored layer", "belt")],
)
def test_an_option_decides_whether_the_floor_holds(results, falls, stays):
    fallen, held = (results[name][0]["last"]["bodies"]["crate"]["position"][2] for name in (falls, stays))
    assert fallen < YAWED["position"][2] - 1
    assert held > YAWED["position"][2]


def test_a_belt_in_world_space_does_not_turn_with_the_asset(results):
    assert results["belt in world space"][0]["last"]["bodies"]["crate"]["velocity"] == pytest.approx(
        [0, 1, 0], abs=0.01
    )


@pytest.mark.parametrize("mode", CLOCKS)
def test_frames_are_cut_into_the_same_steps(results, mode):
    theirs, ours = results[mode]
    assert theirs["steps_taken"] == ours["steps_taken"]
    assert metres_apart(*(one["last"]["bodies"]["crate"]["position"] for one in (theirs, ours))) < 1e-5
