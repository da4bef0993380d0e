"""Whether two documents say the same, within the rounding of a conversion."""

import numpy as np
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from jolt_assets import jcol
from jolt_assets._format.shape_geometry import shape_geometry


def described(document):
    """All its fields, with geometry from wherever it is kept, and one spelling for what has several."""
    data = document.model_dump(mode="json", exclude={"schema_uri", "version"})
    owners = [data, *data["bodies"], *data["controls"]]
    pairs = zip([document, *document.bodies, *document.controls], owners, strict=True)
    for owner, fields in pairs:
        for shape, record in zip(owner.shapes, fields["shapes"], strict=True):
            record |= geometry_of(shape, document.folder)
    for record in (*owners[1:], *(shape for owner in owners for shape in owner["shapes"])):
        record["rotation"] = Rotation.from_quat(record["rotation"]).as_matrix().tolist()
    for joint in data["joints"]:
        for name in ("axis_a", "axis_b"):
            joint[name] = (np.array(joint[name]) / np.linalg.norm(joint[name])).tolist()
    return data


def geometry_of(shape, folder):
    if shape.type not in ("convex", "mesh", "heightfield"):
        return {}
    geometry = shape_geometry(shape, folder)
    if isinstance(geometry, jcol.ConvexGeometry):
        return {"buffer": None, "points": in_order(geometry.points[ConvexHull(geometry.points).vertices])}
    if isinstance(geometry, jcol.MeshGeometry):
        return {"buffer": None, "vertices": None, "triangles": faces(geometry.vertices[geometry.triangles])}
    heights = np.where(geometry.holes, None, geometry.heights).tolist()
    return {"buffer": None, "sample_count": len(heights), "cell_size": list(geometry.cell_size), "heights": heights}


def in_order(rows):
    """Sorted along a direction that no two rows share, so that rounding does not change the order."""
    rows = np.asarray(rows, float)
    return rows[np.argsort(rows @ np.sqrt(np.arange(2, 2 + rows.shape[1]) + np.pi))].tolist()


def faces(corners):
    """Each triangle's centre and its normal, whichever corner comes first."""
    a, b, c = np.moveaxis(np.asarray(corners, float), 1, 0)
    return in_order(np.hstack([(a + b + c) / 3, np.cross(b - a, c - a)]))


def differences(first, second, tolerance=1e-5, path=""):
    if isinstance(first, dict) and isinstance(second, dict) and first.keys() == second.keys():
        return [found for key in first for found in differences(first[key], second[key], tolerance, f"{path}/{key}")]
    if isinstance(first, list) and isinstance(second, list) and len(first) == len(second):
        return differences(dict(enumerate(first)), dict(enumerate(second)), tolerance, path)
    are_numbers = all(type(value) in (int, float) for value in (first, second))
    is_same = abs(first - second) <= tolerance * max(1, abs(first)) if are_numbers else first == second
    return [] if is_same else [f"{path}: {first} became {second}"]
