from __future__ import annotations

import csv
import io
import json
import math
from collections.abc import Iterator, Mapping
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import jolt_assets
from jolt_assets_cli import _options as options
from jolt_assets_cli import _terminal as terminal
from jolt_assets_cli._exit_status import FAILED
from jolt_assets_cli._progress import ProgressBar

if TYPE_CHECKING:
    from jolt_assets_runtime import Body, World

_MAX_SECONDS = 3600
_MAX_STATES = 1_000_000  # of a trajectory, which is put together in memory
_VECTORS = {"position": "xyz", "rotation": "xyzw", "velocity": "xyz", "angular_velocity": "xyz"}


class StateFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    CSV = "csv"


def simulate(
    path: Annotated[Path, typer.Argument(metavar="DOC", help="A document.", show_default=False)],
    seconds: Annotated[float, typer.Option("--seconds", "-t", help="How long to simulate.")] = 5.0,
    floor: Annotated[
        float | None, typer.Option("--floor", metavar="METRES", help="Add a floor this far below the lowest point.")
    ] = None,
    output_format: Annotated[
        StateFormat | None,
        typer.Option("--format", help="text: the final state. json, csv: the trajectory. Left out: by -o's suffix."),
    ] = None,
    output: options.Output = None,
    every: Annotated[int, typer.Option("--every", min=1, metavar="N", help="Record every Nth step.")] = 1,
    bodies_only: Annotated[
        bool, typer.Option("--bodies-only", help="Leave out joints, conveyors and controls.")
    ] = False,
) -> None:
    """Run a document in the bundled runtime, and print where its bodies end up or how they get there."""
    from jolt_assets._files import write_atomically
    from jolt_assets._limits import FLOAT32_MAX
    from jolt_assets_runtime import World

    _require_range("--seconds", seconds, _MAX_SECONDS)
    _require_range("--floor", floor or 0, FLOAT32_MAX)
    if output and output.exists() and path.exists() and output.samefile(path):
        raise jolt_assets.InputError("bad-option", "that is the document itself, which would be lost", "--output")
    suffix = output.suffix[1:].lower() if output else ""
    output_format = output_format or (StateFormat(suffix) if suffix in tuple(StateFormat) else StateFormat.TEXT)

    with World() as world:
        bodies = _instantiate(world, path, bodies_only)
        if floor is not None and bodies:
            _add_floor(world, floor)
        steps = round(seconds * world.settings.fixed_frame_rate)
        if output_format is StateFormat.TEXT:
            text = _as_text(next(_frames(world, bodies, steps, [steps])))
        else:
            frames = _frames(world, bodies, steps, _recorded_steps(steps, every, len(bodies)))
            text = _as_json(frames) if output_format is StateFormat.JSON else _as_csv(frames)
    if output:
        write_atomically(output, text.encode())
    else:
        terminal.write_exactly(text)


def _require_range(option: str, value: float, most: float) -> None:
    if not 0 <= value <= most:
        raise jolt_assets.InputError("bad-option", f"must be from 0 to {most:g}, not {value:g}", option)


def _instantiate(world: World, path: Path, bodies_only: bool) -> Mapping[str, Body]:
    from jolt_assets_runtime import PhysicsError

    try:
        return world.instantiate(jolt_assets.load(path), bodies_only=bodies_only).bodies
    except jolt_assets.InvalidAssetError as error:
        terminal.complain(str(error))
        raise typer.Exit(FAILED) from None
    except PhysicsError as error:
        message = str(error).replace("bodies_only=True", "--bodies-only")
        raise jolt_assets.InputError(error.code, message, str(path)) from error


def _add_floor(world: World, gap: float) -> None:
    from jolt_assets_runtime import Shape

    drawn = world.debug_geometry(sensors=True)
    lowest = min(float(shape.vertices[:, 2].min()) for shape in drawn)
    x, y, _ = drawn[0].body.position
    world.create_body(Shape.plane(), (x, y, lowest - gap))


def _recorded_steps(steps: int, every: int, body_count: int) -> list[int]:
    if (states := (math.ceil(steps / every) + 1) * body_count) > _MAX_STATES:
        message = f"the trajectory would hold {states:,} states, and the limit is {_MAX_STATES:,}; raise --every"
        raise jolt_assets.InputError("bad-option", message)
    return [*range(0, steps, every), steps]


def _frames(world: World, bodies: Mapping[str, Body], steps: int, recorded: list[int]) -> Iterator[dict[str, Any]]:
    done, rate = 0, world.settings.fixed_frame_rate
    with ProgressBar("Simulating") as progress:
        for step in recorded:
            while done < step:
                world.step()
                done += 1
                progress(done, steps)
            if step == steps:
                progress.clear()
            yield {"step": step, "time": step / rate, "bodies": {key: _state(body) for key, body in bodies.items()}}


def _state(body: Body) -> dict[str, Any]:
    return {"motion": body.motion, "is_active": body.is_active, **{name: getattr(body, name) for name in _VECTORS}}


def _as_text(frame: dict[str, Any]) -> str:
    lines = [f"After {frame['time']:g} s, at step {frame['step']}:"]
    for key, state in frame["bodies"].items():
        moves = state["motion"] != "static"
        lines.append(f"\n{key}: {state['motion']}" + (", awake" if state["is_active"] else ", asleep") * moves)
        for name in _VECTORS if moves else ("position", "rotation"):
            numbers = "".join(f" {round(value, 4) + 0.0:11.4f}" for value in state[name])
            lines.append(f"  {name.replace('_', ' '):<16}{numbers}")
    return "\n".join(lines if frame["bodies"] else [*lines, "There are no bodies."]) + "\n"


def _as_json(frames: Iterator[dict[str, Any]]) -> str:
    return '{"frames": [\n' + ",\n".join(map(json.dumps, frames)) + "\n]}\n"


def _as_csv(frames: Iterator[dict[str, Any]]) -> str:
    text = io.StringIO()
    table = csv.writer(text, lineterminator="\n")
    columns = [f"{name}_{axis}" for name, axes in _VECTORS.items() for axis in axes]
    table.writerow(["step", "time", "body", "motion", "is_active", *columns])
    for frame in frames:
        # A key starts with a letter, so no spreadsheet takes it for a formula.
        for key, state in frame["bodies"].items():
            numbers = [value for name in _VECTORS for value in state[name]]
            table.writerow([frame["step"], frame["time"], key, state["motion"], int(state["is_active"]), *numbers])
    return text.getvalue()
