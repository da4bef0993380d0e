"""A script that reads an .npz of meshes, and writes one of their convex parts.

CoACD can't be interrupted, and aborts on some meshes, so it gets a process of its own.
"""

import os
import sys

import numpy as np

_SEED = 1
# CoACD remeshes an open surface into thousands of triangles, on which its default search takes minutes.
_QUICK_SEARCH = {"mcts_nodes": 6, "mcts_iterations": 30, "mcts_max_depth": 2, "resolution": 1000}
_FEW_TRIANGLES = 1000


def main(source: str, target: str, max_parts: str) -> None:
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")  # spinning threads starve each other on a busy machine
    import coacd

    coacd.set_log_level("off")
    parts = []
    with np.load(source) as file:
        arrays = [file[name] for name in file.files]
    for vertices, triangles in zip(arrays[::2], arrays[1::2], strict=True):
        edges = {edge for a, b, c in triangles.tolist() for edge in ((a, b), (b, c), (c, a))}
        is_solid = len(edges) == triangles.size and all((b, a) in edges for a, b in edges)
        search = {} if is_solid and len(triangles) <= _FEW_TRIANGLES else _QUICK_SEARCH
        found = coacd.run_coacd(coacd.Mesh(vertices, triangles), max_convex_hull=int(max_parts), seed=_SEED, **search)
        parts += [points for points, _ in found]
    np.savez(target, *parts)


if __name__ == "__main__":
    main(*sys.argv[1:])
