"""Documents to export, as plain data."""

import itertools

import numpy as np
from scipy.spatial.transform import Rotation

from tests.format.test_released import FROZEN
from tests.support.cli import SAMPLES
from tests.support.documents import CONTROLS, SHAPES, body, control, conveyor, everything, joint, record, shape

FILES = [
    *(path for path in sorted(SAMPLES.glob("*.json")) if not path.name.endswith(".scenario.json")),
    *(FROZEN / f"v{version}.json" for version in (1, 2, 3)),
]
SOLIDS = [kind for kind in SHAPES if kind not in ("mesh", "heightfield", "plane")]
EXTRAS = [
    {"Surface": "Wood", "hitPoints": 3, "wear": 0.1, "dry": True, "code": "12", "note": ""},
    None,
    {"loot": [1, "two", {"three": None}], "a b.c": 2**40, "long" * 20: {}, "whole": 1.0},
    {},
    {"type": "ice", "name": "Eis\0"},
]


def scattered(seed):
    """Every shape, joint, control and option, at random poses and with no symmetry that could hide a wrong sign."""
    random = np.random.default_rng(seed)

    def vector(reach=3.0):
        return random.uniform(-reach, reach, 3).round(3).tolist()

    def direction():
        return Rotation.random(random_state=random).apply([0, 0, 1]).tolist()

    def pose(reach=3.0):
        return {"position": vector(reach), "rotation": Rotation.random(random_state=random).as_quat().tolist()}

    def placed(kind, **fields):
        if kind == "convex":
            fields["points"] = [(np.array(direction()) * (0.5, 0.3, 0.4) + 0.1).round(3).tolist() for _ in range(12)]
        elif kind == "mesh":
            fields |= {"vertices": [vector() for _ in range(4)], "triangles": [[0, 1, 2], [0, 2, 3]]}
        elif kind == "heightfield":
            heights = random.uniform(0, 1, (5, 5)).round(3).astype(object)
            heights[0], heights[:, 0], heights[3, 4] = None, None, None
            fields |= {"sample_count": 5, "cell_size": [0.3, 0.7], "heights": heights.ravel().tolist()}
        return shape(kind, **pose(1.0), **fields)

    def between(kind, a, b, **fields):
        axes = {"axis_a": direction(), "axis_b": direction()} if kind in ("hinge", "slider") else {}
        return joint(kind, body_a=a, body_b=b, anchor_a=vector(1), anchor_b=vector(1), **axes, **fields)

    data = everything()
    drive = {"max_effort": 40, "frequency": 3, "damping": 0.7}
    moving = {"velocity": vector(), "angular_velocity": vector(), "center_of_mass_offset": vector(0.2)}
    data["settings"] |= {"object_gravity": vector(9), "character_gravity": vector(9), "fixed_frame_rate": 120}
    data["layers"] += [record(key="ghost", name="Ghosts", ignores=["ghost", "scenery"]), record(key="cargo")]
    data["shapes"] = [placed(kind, name=f"Root {kind}") for kind in SHAPES]
    data["controls"] = [{**item, **pose()} for item in data["controls"]] + [control("lever", key="spare", **pose())]
    data["bodies"] = [
        body("door", shapes=[placed(kind) for kind in SOLIDS], **pose(), **moving, layer="ghost", restitution=0.4),
        body("crate", shapes=[placed("box", key="lid", cache_key="lid")], **pose(), mass=7, gravity_factor=-0.5),
        body("walker", shapes=[placed("box", cache_key="lid")], **pose(), character=True, allow_sleeping=False),
        body("shot", **pose(), ccd=True, linear_damping=0.5, angular_damping=0, impact_sensor={}, friction=0),
        body("lift", **pose(), motion="kinematic", velocity=vector(), name="The lift"),
        body("belt", **pose(), motion="static", friction=0.9, impact_sensor={"min_value": 2}),
        body("zone", shapes=[placed("sphere"), placed("convex")], **pose(), motion="static", sensor=True),
        body("scanner", **pose(), motion="kinematic", sensor=True, layer="cargo"),
    ]
    data["joints"] = [
        between("hinge", "door", "root", limits=[-100, 20], drive={"target": -30, **drive}, key="hinge"),
        between("hinge", "crate", "door", motor={"speed": -2, "max_effort": 9}, collide=True),
        between("hinge", None, "shot", friction=3),
        between("slider", "crate", "belt", limits=[-0.2, 0.9], drive={"target": 0.5, **drive}),
        between("slider", "lift", "walker", motor={"speed": 0.3, "max_effort": 9}),
        between("weld", "shot", "walker", name="Weld"),
        between("ball", "walker", None),
        between("rope", "door", None, length=[0, 4], spring={"frequency": 4, "damping": 0.2}),
        between("spring", "crate", "door", length=[1, 2], spring={"frequency": 2}),
        between("spring", "shot", None),
    ]
    data["conveyors"] = [
        conveyor(body="lift", direction=[0.6, -0.8, 0], layers=[], align_rotation=True, rotation_step=45),
        conveyor(body="belt", key="belt", name="Belt", direction=[1, 2, 0], speed=-2, layers=["cargo", "default"]),
        conveyor(direction=[3, 1, 0], space="world", center_objects=True, center_strength=7),
    ]
    first, second, third, fourth = data["controls"][:4]
    first |= {"parent_control": second["key"], "shapes": [placed(kind) for kind in SOLIDS]}
    second |= {"parent_body": "crate", "shapes": [placed("convex", key="grip")]}
    third["parent_body"] = "door"
    fourth["parent_body"] = "root"
    owners = [data, *data["bodies"], *data["controls"]]
    records = [*owners, *data["joints"], *data["conveyors"], *data["layers"]]
    records += [item for owner in owners for item in owner.get("shapes", ())]
    for item, extras in zip(records, itertools.cycle(EXTRAS)):
        item |= {} if extras is None else {"extras": extras}
    assert {item["type"] for item in data["controls"]} == set(CONTROLS)
    return data
