"""Runs one document in the sample loader, on real Jolt, and in our runtime, with results in the same form."""

import json
import math
from collections import defaultdict
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np

from jolt_assets import load
from jolt_assets_runtime import World
from tests.support.documents import write
from tests.support.real_jolt import run_script

HERE = Path(__file__).parent
SPACING = 200  # m between jobs that share a world


def turn(axis, degrees):
    half = math.radians(degrees) / 2
    return [*(np.array(axis) / np.linalg.norm(axis) * math.sin(half)).tolist(), math.cos(half)]


ASKEW = {"position": [3, -2, 1.5], "rotation": turn((1, 2, 3), 50)}
YAWED = {"position": [3, -2, 1.5], "rotation": turn((0, 0, 1), 70)}


@dataclass
class Job:
    document: dict | str | Path
    steps: int = 0
    pose: dict = field(default_factory=dict)
    rays: list = field(default_factory=list)
    actions: list = field(default_factory=list)
    """Before a step: `drive` a control to a value, `spin` it with an angular impulse, or set a belt's `speed`."""
    frame_times: list = field(default_factory=list)
    """Given to `update`, after the steps."""
    is_traced: bool = True
    """Whether every frame is wanted, or only the last."""

    def saved(self, path):
        if not isinstance(self.document, Path):
            self.document = write(path, self.document)
        return self.document


def action(step, kind, key, value):
    return {"step": step, "type": kind, "key": key, "value": value}


def in_loader(jobs, folder):
    paths = {name: str(job.saved(folder / f"{index}.json")) for index, (name, job) in enumerate(jobs.items())}
    request = {name: asdict(job) | {"document": None, "path": paths[name]} for name, job in jobs.items()}
    results = json.loads(run_script(HERE / "run_loader.mjs", stdin=json.dumps(request)))
    assert {name: result["leaked"] for name, result in results.items() if result["leaked"]} == {}
    return results


def in_runtime(jobs):
    """The documents must have been saved. A step has a fixed cost, so jobs share a world if they can."""
    documents = {name: load(job.document) for name, job in jobs.items()}
    crowds = defaultdict(list)
    for name, document in documents.items():
        alone = document.settings or jobs[name].rays or any(one.type == "plane" for one in document.shapes)
        crowds[name if alone else jobs[name].steps].append(name)
    results = {}
    for names in crowds.values():
        world = World()
        runs = {name: _Run(world, jobs[name], documents[name], index * SPACING) for index, name in enumerate(names)}
        for step in range(jobs[names[0]].steps):
            for run in runs.values():
                run.act(step)
            world.step()
            for run in runs.values():
                run.record()
        results |= {name: run.finish() for name, run in runs.items()}
    return results


class _Run:
    """A job in a world that it may share, moved aside along X. What it reports is moved back."""

    def __init__(self, world, job, document, aside):
        self.world, self.job, self.shift = world, job, np.array([aside, 0, 0])
        position, rotation = job.pose.get("position", (0, 0, 0)), job.pose.get("rotation", (0, 0, 0, 1))
        self.instance = world.instantiate(document, position + self.shift, rotation)
        bodies = self.instance.bodies.items()
        self.masses = {
            key: {"mass": one.mass, "center_of_mass": one.center_of_mass - self.shift} for key, one in bodies
        }
        self.rays = [(hit := world.raycast(*ray)) and hit.fraction for ray in job.rays]
        self.frames = []
        self.record()

    def act(self, step):
        for one in self.job.actions:
            if one["step"] != step:
                continue
            control = self.instance.controls.get(one["key"])
            if one["type"] == "speed":
                self.instance.conveyors[one["key"]].speed = one["value"]
            elif one["type"] == "spin":
                control.body.add_angular_impulse(one["value"])
            elif one["value"] is None:
                control.stop_driving()
            else:
                control.drive_to(one["value"])

    def record(self):
        if self.job.is_traced:
            self.frames.append(self._frame())

    def finish(self):
        taken = [self.world.update(seconds) for seconds in self.job.frame_times]
        return {
            "masses": self.masses,
            "rays": self.rays,
            "frames": self.frames,
            "steps_taken": taken,
            "last": self._frame(),
        }

    def _frame(self):
        def state(body):
            return {"position": body.position - self.shift, "rotation": body.rotation, "is_active": body.is_active}

        def reading(control):
            own = {name: getattr(control, name) for name in ("value", "detent", "switch_position")}
            return own | state(control.body) | {"is_pressed": control.type == "button" and control.is_pressed}

        return {
            "bodies": {key: state(one) for key, one in self.instance.bodies.items()},
            "joints": {key: one.value for key, one in self.instance.joints.items()},
            "controls": {key: reading(one) for key, one in self.instance.controls.items()},
        }


def in_both(jobs, folder):
    """For each job, what the loader made of it and what the runtime did."""
    theirs, ours = in_loader(jobs, folder), in_runtime(jobs)
    return {name: (theirs[name], ours[name]) for name in jobs}


def track(result, *path):
    """One quantity through all the frames."""
    values = result["frames"]
    for step in path:
        values = [value[step] for value in values]
    return np.array(values)


def metres_apart(one, other):
    return np.linalg.norm(np.subtract(one, other), axis=-1).max()


def degrees_apart(one, other):
    """The widest angle between corresponding quaternions. A chord keeps its precision where a dot product would not."""
    chords = np.minimum(*(np.linalg.norm(np.add(one, sign * np.array(other)), axis=-1) for sign in (1, -1)))
    return math.degrees(4 * math.asin(chords.max() / 2))
