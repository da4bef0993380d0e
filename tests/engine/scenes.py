"""Runs a reference scene, as tests/jolt/run_scenes.mjs writes them, and lists what differs from real Jolt."""

import math
import tempfile
from pathlib import Path

from jolt_assets import Document, load, save
from jolt_assets._geometry.rotations import rotation_matrix
from jolt_assets_runtime import World

READ = {
    "position": lambda body: body.position,
    "velocity": lambda body: body.velocity,
    "angular_velocity": lambda body: body.angular_velocity,
    "up_axis": lambda body: tuple(rotation_matrix(body.rotation)[:, 2].tolist()),
    "active": lambda body: body.is_active,
}


def without_mechanisms(scenes):
    return [scene for scene in scenes if not scene["joints"] and not scene["conveyors"]]


def scene_document(scene):
    bodies = [dict(body) for body in scene["bodies"]]
    for body in bodies:
        shape = body.pop("shape")
        body["shapes"] = shape["children"] if shape["type"] == "compound" else [shape]
    joints = [dict(joint) for joint in scene.get("joints", [])]
    for joint in joints:
        joint["type"] = joint.pop("kind")
        joint.setdefault("collide", True)  # as the script has it
    return Document.model_validate(
        {"version": 2, "bodies": bodies, "joints": joints, "conveyors": scene.get("conveyors", [])}
    )


def _through_a_file(document):
    with tempfile.TemporaryDirectory() as folder:
        save(document, Path(folder, "scene.json"))
        return load(Path(folder, "scene.json"))


def misses(scene):
    world = World()
    bodies = world.instantiate(_through_a_file(scene_document(scene))).bodies
    found = []
    for step in range(1, scene["steps"] + 1):
        world.step()
        for expected in scene["expect"]:
            if expected["step"] == step:
                got = READ[expected["quantity"]](bodies[expected["body"]])
                if not _gap(got, expected["value"]) <= expected["tolerance"]:
                    found.append({**expected, "got": got})
    for ray in scene.get("rays") or ():
        hit = world.raycast(ray["from"], ray["to"])
        if not _ray_agrees(ray, hit, bodies):
            found.append({**ray, "got": hit})
    return found


def _gap(a, b):
    return math.dist(a, b) if isinstance(b, list) else abs(a - b)


def _ray_agrees(ray, hit, bodies):
    if hit is None or ray["hit"] is None:
        return hit is ray["hit"]
    return (
        hit.body == bodies[ray["hit"]]
        and _gap(hit.fraction, ray["fraction"]) <= ray["fraction_tolerance"]
        and (ray["normal"] is None or _gap(hit.normal, ray["normal"]) <= ray["normal_tolerance"])
    )
