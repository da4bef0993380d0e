"""Converting from an asset's frame to glTF's: mirror-X undone, and Y up."""

from __future__ import annotations

from numpy.typing import ArrayLike

from jolt_assets._base import limits
from jolt_assets._export.glb import Json
from jolt_assets._geometry.frames import Frame
from jolt_assets._scene.placement import mirrored
from jolt_assets._scene.scene import Y_UP, Surface

# Hides the last bits of a computed number, in which one machine differs from another.
_DECIMALS = 12
_DIGITS = 10


class Space:
    """Converts to glTF's frame. The world and each node's own frame change alike, so none turns left-handed."""

    def __init__(self, mirror_x: bool) -> None:
        self._mirror_x = mirror_x
        self._matrix = Frame(axes=Y_UP * mirrored((1, 1, 1), mirror_x)).matrix()

    def in_blender(self, vector: ArrayLike, *, axial: bool = False) -> list[float]:
        """Return a vector along Blender's axes, as an extra holds it."""
        listed: list[float] = (mirrored(vector, self._mirror_x, axial=axial) + 0.0).tolist()
        return listed

    def vector(self, vector: ArrayLike, *, axial: bool = False) -> list[float]:
        return [round(part, _DECIMALS) + 0.0 for part in (Y_UP @ self.in_blender(vector, axial=axial)).tolist()]

    def pose(self, frame: Frame) -> Json:
        """Return a node's `translation` and `rotation`, where they are not the default."""
        *axis, w = frame.quaternion().tolist()
        translation = self.vector(frame.position)
        turn = self.vector(axis, axial=True)
        return {
            **({"translation": translation} if any(translation) else {}),
            **({"rotation": [*turn, round(w, _DECIMALS) + 0.0]} if any(turn) else {}),
        }

    def pose_in_blender(self, frame: Frame) -> Json:
        """Return a `position` and a `rotation` along Blender's axes, where they are not the default."""
        *axis, w = frame.quaternion().round(_DECIMALS).tolist()
        return {
            **({"position": self.in_blender(frame.position)} if frame.position.any() else {}),
            **({"rotation": [*self.in_blender(axis, axial=True), w + 0.0]} if any(axis) else {}),
        }

    def surface(self, surface: Surface) -> Surface:
        return surface.transformed(self._matrix)


def tidy(value: float) -> float:
    """Return a computed size, without its noise, and within what other programs hold."""
    return min(float(f"{value:.{_DIGITS}g}"), limits.FLOAT32_MAX)
