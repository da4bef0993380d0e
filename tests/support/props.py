"""Props to fit colliders to, as trimesh meshes that stand on z = 0."""

import numpy as np
import trimesh
from scipy.spatial.transform import Rotation

TABLE = [((1.6, 0.9, 0.06), (0, 0, 0.73))] + [
    ((0.08, 0.08, 0.7), (x, y, 0.35)) for x in (-0.7, 0.7) for y in (-0.35, 0.35)
]
DOORWAY = [((0.5, 0.3, 2), (-0.75, 0, 1)), ((0.5, 0.3, 2), (0.75, 0, 1)), ((2, 0.3, 0.5), (0, 0, 2.25))]


def mesh(vertices, triangles):
    return trimesh.Trimesh(np.array(vertices, float), triangles, process=False)


def joined(*parts):
    return trimesh.util.concatenate(parts)


def boxes(parts):
    """Separate boxes, from each one's size and middle."""
    return joined(*(trimesh.creation.box(size).apply_translation(middle) for size, middle in parts))


def fused(parts):
    """The skin of the union of boxes, as one closed surface with no buried faces."""
    ends = np.array([(np.subtract(at, np.divide(size, 2)), np.add(at, np.divide(size, 2))) for size, at in parts])
    marks = [np.unique(ends[..., axis].round(9)) for axis in range(3)]
    middles = np.stack(np.meshgrid(*((line[1:] + line[:-1]) / 2 for line in marks), indexing="ij"), axis=-1)
    is_full = np.pad(np.any([((middles > low) & (middles < high)).all(-1) for low, high in ends], axis=0), 1)
    quads = []
    for axis in range(3):
        along, first, second = np.roll(np.eye(3, dtype=int), -axis, axis=0)
        for cell in np.argwhere(np.diff(is_full, axis=axis)):
            quad = cell - 1 + along + np.array([0 * first, first, first + second, second])
            quads.append(quad if is_full[tuple(cell)] else quad[::-1])
    nodes, quads = np.unique(np.reshape(quads, (-1, 3)), axis=0, return_inverse=True)
    vertices = np.column_stack([marks[axis][nodes[:, axis]] for axis in range(3)])
    return mesh(vertices, quads.reshape(-1, 4)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3))


def lathed(outline, sections=16):
    return trimesh.creation.revolve(np.array(outline, float), sections=sections)


def bowl(sections=16):
    return lathed([(0, 0), (0.3, 0), (0.5, 0.3), (0.45, 0.3), (0.27, 0.05), (0, 0.05)], sections)


def sheet(size=1.0):
    return mesh(np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]) * size, [(0, 1, 2), (0, 2, 3)])


def without_faces(model, normal):
    return mesh(model.vertices, model.faces[model.face_normals @ normal < 0.9])


def snowman():
    """Balls that cut through each other."""
    balls = ((0.5, 0.5), (0.35, 1.2), (0.22, 1.68))
    return joined(*(trimesh.creation.icosphere(2, radius).apply_translation((0, 0, z)) for radius, z in balls))


def rock(rings=24):
    """A lumpy scan of about 4 × rings² triangles, with a flat base."""
    ball = trimesh.creation.uv_sphere(count=(rings, rings))
    x, y, z = ball.vertices.T
    points = ball.vertices * (1 + 0.22 * np.sin(4 * x + 1) * np.cos(3 * y) + 0.15 * np.sin(5 * z))[:, None]
    return mesh(np.maximum(points * (1, 0.7, 0.6) + (0, 0, 0.4), (-9, -9, 0)), ball.faces)


def turned(model, seed):
    return mesh(Rotation.random(random_state=seed).apply(np.array(model.vertices)) + np.array([3, -2, 1]), model.faces)


def soup(model, seed=0):
    """The same triangles unwelded, shuffled, and half of them reversed."""
    corners = np.random.default_rng(seed).permutation(model.triangles)
    corners[::2] = corners[::2, ::-1]
    return mesh(corners.reshape(-1, 3), np.arange(3 * len(corners)).reshape(-1, 3))
