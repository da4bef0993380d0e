"""Run as a script, with an .npz of meshes to read and one of convex parts to write.

CoACD can't be interrupted, and aborts on some meshes, so it gets a process of its own.
"""

import sys

import numpy as np

_SEED = 1


def main(source: str, target: str, max_parts: str) -> None:
    import coacd

    coacd.set_log_level("off")
    parts = []
    with np.load(source) as file:
        arrays = [file[name] for name in file.files]
    for vertices, triangles in zip(arrays[::2], arrays[1::2], strict=True):
        found = coacd.run_coacd(coacd.Mesh(vertices, triangles), max_convex_hull=int(max_parts), seed=_SEED)
        parts += [points for points, _ in found]
    np.savez(target, *parts)


if __name__ == "__main__":
    main(*sys.argv[1:])
