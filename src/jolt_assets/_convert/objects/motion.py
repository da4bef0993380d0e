"""`--motion`: making each prop a body that moves, or one that does not."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

from jolt_assets._base.wording import listed
from jolt_assets._convert.log import NOT_CONVERTED, Log, quoted
from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.objects.properties import UNUSED_PROPERTY
from jolt_assets._convert.options import Motion, Options, Rank
from jolt_assets._scene.names import PREFIX

MOVING_SHAPE = "auto"
"""What an unmarked mesh becomes when `--motion` makes it move and `--as` is left out. A triangle mesh can't move."""

_OPTIONS_WITHOUT_USE = {"dynamic": (), "kinematic": ("ccd",), "static": ("ccd", "velocity", "angular_velocity")}


def apply_motion(parts: list[Part], options: Options, log: Log) -> None:
    """Give every solid body the motion that `--motion` asks for, unless someone of a higher rank says otherwise."""
    if options.motion is None:
        _report_idle_masses(parts, log)
        return
    settled = {part for part in parts if part.body is part and part.rank_of("motion") > options.rank("motion")}
    if options.motion != "static":
        props: defaultdict[str, list[Part]] = defaultdict(list)
        for part in parts:
            if part.body not in settled:
                props[part.prop if options.split else ""].append(part)
        for members in props.values():
            _join_static_parts(members, log)
    for part in parts:
        if part.body is part and part not in settled:
            _set_motion(part, options.motion, options, log)
    for part in parts:
        if part.mark and part.mark.is_default and part.moves and options.shape is None:
            part.mark = replace(part.mark, shape=MOVING_SHAPE, source="no object is marked, and a mesh can't move")


def _report_idle_masses(parts: list[Part], log: Log) -> None:
    for part in parts:
        has_mass = "mass" in part.properties and "mass" in part.options
        if has_mass and "motion" not in part.options and not part.properties.failed:
            message = f"{PREFIX}mass has no effect on a static body"
            log.report(UNUSED_PROPERTY, part.label, message, f"Set {PREFIX}motion, or {PREFIX}type.")


def _join_static_parts(parts: list[Part], log: Log) -> None:
    """Put all that is static and solid in a prop on one body, so that it holds together once it moves."""
    static = [part for part in parts if not (part.body and (part.body.moves or _special_kind(part.body)))]
    first = next((part for part in static if part.mark and not part.control), None)
    if first is None:
        return
    bodies = sorted((part for part in static if part.body is part), key=lambda part: len(list(part.lineage())))
    free = [above for above in first.lineage() if above.body is None and above.control is None]
    host = bodies[0] if bodies else free[-1]
    for body in bodies[1:]:
        host.tuned |= body.tuned & (body.options.keys() - host.options.keys())
        if lost := [name for name, value in body.options.items() if host.options.setdefault(name, value) != value]:
            message = f"it moves as a part of {quoted(host.label)}, and takes that body's {listed(lost, 'and')}"
            hint = f"To keep it a body of its own, set its {PREFIX}motion to dynamic."
            log.report(NOT_CONVERTED, body.label, message, hint)
    for part in static:
        if part.carrier is not None:  # a joint's end that is on the world stays there
            part.carrier = host
        if part.body or part.mark or part.control or part is host:
            part.body = host


def _special_kind(body: Part) -> str | None:
    """Return "sensor" or "conveyor" for such a body, which keeps its motion: neither works as a loose prop."""
    if body.options.get("sensor"):
        return "sensor"
    return "conveyor" if body.is_conveyor else None


def _set_motion(body: Part, motion: Motion, options: Options, log: Log) -> None:
    if kind := _special_kind(body):
        if (own := body.options.get("motion", "static")) != motion and options.rank("motion") > Rank.MODEL:
            message = f"it is a {kind}, so it stays {own} in spite of {options.named('motion')} {motion}"
            log.report(NOT_CONVERTED, body.label, message, "Let your program move it with the prop.")
        return
    body.options["motion"] = motion
    for name in _OPTIONS_WITHOUT_USE[motion]:
        body.options.pop(name, None)
