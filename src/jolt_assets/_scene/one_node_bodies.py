"""Taking apart the objects on which `export` puts a body together with its only shape."""

from __future__ import annotations

from dataclasses import replace
from typing import Annotated

from pydantic import ValidationError

from jolt_assets._base.limits import MAX_COORDINATE
from jolt_assets._geometry.frames import Frame
from jolt_assets._scene.gltf_json import JsonPart, UnitQuaternion
from jolt_assets._scene.names import PREFIX
from jolt_assets._scene.scene import Y_UP, Scene, SceneObject
from jolt_assets.models._values import IDENTITY, ORIGIN, Float32, Vector

_SHAPE = f"{PREFIX}shape"
_OF_SHAPE = f"{_SHAPE}_"
_COORDINATE = Float32(at_least=-MAX_COORDINATE, at_most=MAX_COORDINATE)


class _Pose(JsonPart):
    """Where a shape is on its body, along Blender's axes."""

    position: Annotated[tuple[float, float, float], Vector(_COORDINATE, 3)] = ORIGIN
    rotation: UnitQuaternion = IDENTITY


def is_one_node_body(item: SceneObject) -> bool:
    return f"{_OF_SHAPE}id" in item.properties


def separate_shapes(scene: Scene) -> None:
    """Make each such object a body with one child, as any other exported body is.

    The scene is in Blender's frame. Tune it first, since a model's `.toml` knows only the objects of the file.
    """
    scene.objects += [_separate(item) for item in scene.objects if is_one_node_body(item)]


def _separate(body: SceneObject) -> SceneObject:
    """Return a new object with a body's shape, and move the body to its own origin."""
    own = {name: value for name, value in body.properties.items() if name == _SHAPE or name.startswith(_OF_SHAPE)}
    body.properties = {name: value for name, value in body.properties.items() if name not in own}
    typed = {name: own.pop(_OF_SHAPE + name) for name in _Pose.model_fields if _OF_SHAPE + name in own}
    try:
        pose = _Pose.model_validate(typed)
    except ValidationError:
        pose = _Pose()
        body.losses.append(
            f"{_OF_SHAPE}position or {_OF_SHAPE}rotation is damaged, so the body's origin is its shape's"
        )
    if own.get(_SHAPE) == "none":  # as when other colliders stand in for it, so its id and key are of no use
        own = {_SHAPE: "none"}
    frame = Frame.at(pose.position, pose.rotation)
    shape = SceneObject(
        name=f"{body.name} shape",
        kind=body.kind,
        parent=body,
        matrix=body.matrix,
        surface=body.surface,
        properties={name.replace(_OF_SHAPE, PREFIX, 1): value for name, value in own.items()},
        split_from=body,
    )
    body.kind = "empty"
    body.surface = None
    body.matrix = body.matrix @ frame.inverse().matrix()
    if physics := body.physics:
        shape.physics = replace(physics, motion=None, joint=None)
        physics.volume = None
        physics.motion = physics.motion and physics.motion.within(
            Frame(Y_UP @ frame.position, Y_UP @ frame.axes @ Y_UP.T)
        )
    return shape
