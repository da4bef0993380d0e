"""The JavaScript loader's shapes are the document's: where rays hit them, what they weigh, and where they rest."""

import numpy as np
import pytest

from jolt_assets import cook
from jolt_assets._base.limits import PENETRATION_SLOP
from tests.loaders.running import ASKEW, Job, degrees_apart, in_both, metres_apart, turn
from tests.support.documents import SHAPES, body, document, shape, write

pytestmark = pytest.mark.jolt

PLACED = {"position": [0.2, -0.1, 0.3], "rotation": turn((3, -1, 2), 40)}
WEDGE = [[x, y, z] for x, z in ((-0.3, -0.1), (0.5, -0.1), (-0.3, 0.3)) for y in (-0.2, 0.3)]
SOLIDS = {
    "box": [shape("box", size=[0.8, 0.6, 0.4])],
    "sphere": [shape("sphere")],
    "capsule": [shape("capsule", rotation=turn((0, 1, 0), 90))],
    "cylinder": [shape("cylinder", radius=0.4, height=0.5)],
    "tapered_capsule": [shape("tapered_capsule", rotation=turn((0, 1, 0), 90))],
    "tapered_cylinder": [shape("tapered_cylinder", top_radius=0.2, bottom_radius=0.5, height=0.6)],
    "convex": [shape("convex", points=WEDGE)],
    "cone": [shape("tapered_cylinder", top_radius=0, bottom_radius=0.5, height=0.6)],
    "coin": [shape("tapered_cylinder", top_radius=0.4, bottom_radius=0.5, height=0.06)],
    "capsule as ball": [shape("capsule", radius=0.3, height=0.6)],
    "ball within ball": [shape("tapered_capsule", top_radius=0.1, bottom_radius=0.2, height=0.3)],
    "compound": [
        shape("box", size=[1, 1, 0.2]),
        shape("tapered_cylinder", height=0.4, **PLACED),
        shape("sphere", radius=0.1),
    ],
}
FLOOR = shape("box", size=[12, 12, 1], position=[0, 0, -0.5])
RAY_LENGTH = 6


def terrain(count):
    """Rough, with holes and oblong cells, so that a mirror, a shift or the other diagonal shows."""
    heights = np.random.default_rng(count).uniform(0, 0.5, count * count).tolist()
    heights[1] = heights[-count] = None
    return shape("heightfield", sample_count=count, cell_size=[2 / count, 3 / count], heights=heights)


def bowl(kind):
    """Flat at z = 0 around (1, -1), and higher elsewhere."""
    grid = [(x, y) for y in range(-3, 4) for x in range(-3, 4)]
    heights = [0 if 0 <= x <= 2 and -2 <= y <= 0 else 1 for x, y in grid]
    if kind == "heightfield":
        return shape(kind, sample_count=7, cell_size=[1, 1], heights=heights)
    corners = [7 * y + x for y in range(6) for x in range(6)]
    triangles = [triangle for at in corners for triangle in ([at, at + 1, at + 8], [at, at + 8, at + 7])]
    return shape(kind, vertices=[[*point, z] for point, z in zip(grid, heights, strict=True)], triangles=triangles)


def rays_at(center, spread, count=40):
    random = np.random.default_rng(1)
    through, way = center + random.uniform(-spread, spread, (count, 3)), random.normal(size=(count, 3))
    way *= RAY_LENGTH / 2 / np.linalg.norm(way, axis=1, keepdims=True)
    return np.stack([through - way, through + way], axis=1).tolist()


def rays_down(count=70):
    spots = np.random.default_rng(2).uniform((-1.1, -1.6), (1.1, 1.6), (count, 2)).tolist()
    return [[[*spot, RAY_LENGTH / 2], [*spot, -RAY_LENGTH / 2]] for spot in spots]


def dropped(shapes, ground, **options):
    prop = body("prop", shapes=shapes, position=[1.1, -0.8, 0.7], rotation=turn((0, 0, 1), 20), friction=0.6, **options)
    return Job(document(ground, body={"friction": 0.6}, bodies=[prop]), steps=150, is_traced=False)


def weighed(shapes, **options):
    return Job(document(*shapes, body={"motion": "dynamic", **options}), pose=ASKEW)


RAYS = {
    **{name: Job(document(*one), pose=ASKEW, rays=rays_at(ASKEW["position"], 0.4)) for name, one in SOLIDS.items()},
    **{
        f"placed {kind}": Job(document(shape(kind, **PLACED)), pose=ASKEW, rays=rays_at(ASKEW["position"], 0.8))
        for kind in SHAPES
    },
    **{f"{count} samples": Job(document(terrain(count)), rays=rays_down()) for count in (4, 5, 6, 7, 10, 33)},
    "open mesh": Job(document(bowl("mesh")), pose=ASKEW, rays=rays_at(ASKEW["position"], 1.5)),
}
MASSES = {
    **{name: weighed(shapes) for name, shapes in SOLIDS.items()},
    "given": weighed(SOLIDS["compound"], mass=7),
    "offset": weighed(SOLIDS["cone"], center_of_mass_offset=[0.1, -0.2, 0.3]),
}
DROPS = {
    **{name: dropped(shapes, FLOOR) for name, shapes in SOLIDS.items()},
    **{f"on a {kind}": dropped(SOLIDS["box"], bowl(kind)) for kind in ("mesh", "heightfield")},
    "on a plane": dropped(SOLIDS["box"], shape("plane", position=[0, 0, 0.2])),
    "tipped by its centre of mass": dropped(
        SOLIDS["sphere"], FLOOR, center_of_mass_offset=[0.02, 0, -0.3], angular_damping=8
    ),
}
GROUPS = {"rays": RAYS, "masses": MASSES, "drops": DROPS}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """Props are dropped as cooked, and the rest is loaded inline."""
    source, cooked = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("cooked")
    for index, job in enumerate(DROPS.values()):
        write(source / f"{index}.json", job.document)
        job.document = cooked / f"{index}.json"
    cook(source, output=cooked)
    assert len(list(cooked.rglob("*.jcol"))) == 3
    jobs = {f"{group}/{name}": job for group, cases in GROUPS.items() for name, job in cases.items()}
    return in_both(jobs, tmp_path_factory.mktemp("inline"))


@pytest.mark.parametrize("name", RAYS)
def test_rays_hit_where_they_do_in_the_runtime(results, name):
    theirs, ours = (np.array(one["rays"], float) for one in results[f"rays/{name}"])
    assert np.isfinite(ours).sum() >= 5
    # Jolt keeps a height in 8 bits, within 1 mm here, and iterates on a tapered shape. Slanting rays stretch both.
    assert theirs * RAY_LENGTH == pytest.approx(ours * RAY_LENGTH, abs=0.005, nan_ok=True)


@pytest.mark.parametrize("name", MASSES)
def test_mass_and_its_centre_match_the_runtime(results, name):
    theirs, ours = (one["masses"]["root"] for one in results[f"masses/{name}"])
    assert theirs["mass"] == pytest.approx(ours["mass"], rel=1e-5)
    assert theirs["center_of_mass"] == pytest.approx(ours["center_of_mass"], abs=1e-5)


@pytest.mark.parametrize("name", DROPS)
def test_a_cooked_prop_rests_where_it_does_in_the_runtime(results, name):
    theirs, ours = (one["last"]["bodies"]["prop"] for one in results[f"drops/{name}"])
    assert not theirs["is_active"]
    assert not ours["is_active"]
    # A body may rest at any depth within the slop, and so a prop of half a metre may lean by 2°.
    assert metres_apart(theirs["position"], ours["position"]) < PENETRATION_SLOP
    assert degrees_apart(theirs["rotation"], ours["rotation"]) < 2
