from __future__ import annotations

import csv
import io
import json
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

import jolt_assets
from jolt_assets_cli._console import terminal
from jolt_assets_cli._console.exit_status import FAILED
from jolt_assets_cli._console.progress import ProgressBar
from jolt_assets_cli._shared import options

if TYPE_CHECKING:
    from jolt_assets_runtime import Body, Instance, World

_MAX_SECONDS = 3600
_MAX_STATES = 1_000_000  # of a trajectory, which is put together in memory
_VECTORS = {"position": "xyz", "rotation": "xyzw", "velocity": "xyz", "angular_velocity": "xyz"}
_READINGS = ("type", "value", "is_pressed", "detent", "switch_position")
# How each of the three formats begins.
_OUR_STATES = re.compile(
    r"After \S+ s, at step \d+:\n"
    r'|\s*\{\s*"frames":\s*\[\s*\{\s*"step":\s*0,\s*"time":\s*[0.]+,\s*"bodies":\s*\{'
    r"|step,time,body,motion,is_active,position_x,"
)


def simulate(
    path: Annotated[Path, typer.Argument(metavar="DOC", help="A document.", show_default=False)],
    seconds: Annotated[float, typer.Option("--seconds", "-t", help="How long to simulate.")] = 5.0,
    floor: Annotated[
        float | None, typer.Option("--floor", metavar="METRES", help="Add a floor this far below the lowest point.")
    ] = None,
    output_format: Annotated[
        Literal["text", "json", "csv"] | None,
        typer.Option("--format", help="text: the final state. json, csv: the trajectory. Left out: by -o's suffix."),
    ] = None,
    output: options.Output = None,
    every: Annotated[int, typer.Option("--every", min=1, metavar="N", help="Record every Nth step.")] = 1,
    bodies_only: Annotated[
        bool, typer.Option("--bodies-only", help="Leave out joints, conveyors and controls.")
    ] = False,
    force: options.Force = False,
) -> None:
    """Run a document in the bundled runtime, and print where its parts end up or how they get there."""
    from jolt_assets._base.inputs import used_by_document
    from jolt_assets._base.limits import FLOAT32_MAX
    from jolt_assets._base.writing.guard import Guard, Output
    from jolt_assets._base.writing.kinds import written_by
    from jolt_assets_runtime import World

    _require_range("--seconds", seconds, _MAX_SECONDS)
    _require_range("--floor", floor or 0, FLOAT32_MAX)
    guard = Guard([path, *used_by_document(path)] if output else [], force=force)
    kind = written_by("`simulate`", lambda file: _OUR_STATES.match(file.head))
    if output:
        guard.check(output, kind)
    suffix = output.suffix[1:].lower() if output else ""
    form = output_format or (suffix if suffix in ("json", "csv") else "text")

    with ProgressBar("Simulating") as progress, World() as world:
        instance = _instantiate(world, path, bodies_only, progress)
        if floor is not None and world.bodies:
            _add_floor(world, floor)
        steps = round(seconds * world.settings.fixed_frame_rate)
        if form == "text":
            text = _as_text(next(_frames(world, instance, steps, [steps], progress)))
        else:
            mechanisms = len(instance.controls) + len(instance.joints)
            recorded = _recorded_steps(steps, every, len(instance.bodies) + mechanisms)
            frames = _frames(world, instance, steps, recorded, progress)
            text = _as_json(frames) if form == "json" else _as_csv(frames, mechanisms > 0)
    if output:
        guard.write(Output(output, text.encode(), kind))
    elif form == "text":
        print(text, end="")
    else:
        terminal.write_exactly(text)


def _require_range(option: str, value: float, most: float) -> None:
    if not 0 <= value <= most:
        raise jolt_assets.InputError("bad-option", f"must be from 0 to {most:g}, not {value:g}", option)


def _instantiate(world: World, path: Path, bodies_only: bool, progress: ProgressBar) -> Instance:
    from jolt_assets_runtime import PhysicsError

    try:
        return world.instantiate(jolt_assets.load(path), bodies_only=bodies_only)
    except jolt_assets.InvalidAssetError as error:
        progress.clear()
        terminal.complain(str(error))
        raise typer.Exit(FAILED) from None
    except PhysicsError as error:
        raise jolt_assets.InputError(error.code, str(error), str(path)) from error


def _add_floor(world: World, gap: float) -> None:
    from jolt_assets_runtime import Shape

    drawn = world.debug_geometry(sensors=True)
    lowest = min(float(shape.vertices[:, 2].min()) for shape in drawn)
    x, y, _ = drawn[0].body.position
    world.create_body(Shape.plane(), (x, y, lowest - gap))


def _recorded_steps(steps: int, every: int, part_count: int) -> list[int]:
    if (states := (math.ceil(steps / every) + 1) * part_count) > _MAX_STATES:
        message = f"the trajectory would hold {states:,} states, and the limit is {_MAX_STATES:,}; raise --every"
        raise jolt_assets.InputError("bad-option", message)
    return [*range(0, steps, every), steps]


def _frames(
    world: World, instance: Instance, steps: int, recorded: list[int], progress: ProgressBar
) -> Iterator[dict[str, Any]]:
    done = 0
    rate = world.settings.fixed_frame_rate
    for step in recorded:
        while done < step:
            world.step()
            done += 1
            progress(done, steps)
        yield {"step": step, "time": step / rate, **_states(instance)}


def _states(instance: Instance) -> dict[str, Any]:
    states = {"bodies": {key: _state(body) for key, body in instance.bodies.items()}}
    if instance.controls:
        states["controls"] = {
            key: {name: getattr(control, name) for name in _READINGS} | _state(control.body)
            for key, control in instance.controls.items()
        }
    if instance.joints:
        states["joints"] = {key: {"type": joint.type, "value": joint.value} for key, joint in instance.joints.items()}
    return states


def _state(body: Body) -> dict[str, Any]:
    return {"motion": body.motion, "is_active": body.is_active, **{name: getattr(body, name) for name in _VECTORS}}


def _as_text(frame: dict[str, Any]) -> str:
    lines = [f"After {frame['time']:g} s, at step {frame['step']}:"]
    for key, state in frame["bodies"].items():
        moves = state["motion"] != "static"
        activity = ", awake" if state["is_active"] else ", asleep"
        lines.append(f"\n{key}: {state['motion']}{activity if moves else ''}")
        for name in _VECTORS if moves else ("position", "rotation"):
            numbers = "".join(f" {round(value, 4) + 0.0:11.4f}" for value in state[name])
            lines.append(f"  {name.replace('_', ' '):<16}{numbers}")
    for category in ("controls", "joints"):
        if states := frame.get(category):
            width = max(map(len, states))
            lines += [f"\n{category.title()}:", *(f"  {key:<{width}}  {_reading(one)}" for key, one in states.items())]
    return "\n".join(lines if len(lines) > 1 else [*lines, "There are no bodies."]) + "\n"


def _reading(state: dict[str, Any]) -> str:
    """Describe a control's or joint's state, such as "lever at 0.7000, in detent 1"."""
    numbers = " ".join(f"{round(number, 4) + 0.0:.4f}" for number in _numbers(state["value"]))
    unit = "°" if state["type"] in ("wheel", "crank", "hinge") else "" if "motion" in state else " m"
    notes = [f"{state['type']} at {numbers}{unit}"]
    if state.get("is_pressed"):
        notes.append("pressed")
    for name, label in (("detent", "in detent"), ("switch_position", "position")):
        if state.get(name) is not None:
            notes.append(f"{label} {state[name]}")
    return ", ".join(notes)


def _numbers(value: float | tuple[float, float]) -> tuple[float, ...]:
    return value if isinstance(value, tuple) else (value,)


def _as_json(frames: Iterator[dict[str, Any]]) -> str:
    return '{"frames": [\n' + ",\n".join(map(json.dumps, frames)) + "\n]}\n"


def _as_csv(frames: Iterator[dict[str, Any]], with_values: bool) -> str:
    text = io.StringIO()
    axes = [f"{name}_{axis}" for name, letters in _VECTORS.items() for axis in letters]
    values = ["value", "value_y"] if with_values else []
    table = csv.DictWriter(text, ["step", "time", "body", "motion", "is_active", *axes, *values], lineterminator="\n")
    table.writeheader()
    for frame in frames:
        # A key starts with a letter, and so does a prefix, so no spreadsheet takes either for a formula.
        for category, prefix in (("bodies", ""), ("controls", "controls/"), ("joints", "joints/")):
            for key, state in frame.get(category, {}).items():
                row = {"step": frame["step"], "time": frame["time"], "body": prefix + key}
                if "motion" in state:
                    row |= {"motion": state["motion"], "is_active": int(state["is_active"])}
                    row |= zip(axes, (number for name in _VECTORS for number in state[name]), strict=True)
                if "value" in state:
                    row |= zip(values, _numbers(state["value"]), strict=False)
                table.writerow(row)
    return text.getvalue()
