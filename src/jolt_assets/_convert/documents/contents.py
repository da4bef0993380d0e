"""Sorting a placed scene into the content of its documents: one in all, or one for each prop."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable

from jolt_assets._base import limits
from jolt_assets._base.errors import InputError
from jolt_assets._base.progress import tracked
from jolt_assets._base.rule import ERROR, PROJECT, Rules
from jolt_assets._convert.colliders.automatic import automatic_colliders, is_automatic
from jolt_assets._convert.colliders.collider import Task
from jolt_assets._convert.colliders.flat_parts import has_solid_content, is_squashed
from jolt_assets._convert.colliders.linked import SharedColliders
from jolt_assets._convert.controls.fields import CONTROL_MODELS, control_fields
from jolt_assets._convert.controls.pose import CONTROL_POSE
from jolt_assets._convert.documents.assemble import Content
from jolt_assets._convert.documents.asset_properties import asset_of
from jolt_assets._convert.joints.links import Link, find_links, joined_props
from jolt_assets._convert.log import NOT_CONVERTED, Log, quoted
from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.objects.properties import UNUSED_PROPERTY
from jolt_assets._convert.options import Options
from jolt_assets._scene.names import PREFIX
from jolt_assets.models import BodyOptions

_CONTROL_FIELDS = [name for model in CONTROL_MODELS.values() for name in model.model_fields]
_COUNTERPARTS = {
    "initial_value": f"A wheel or crank takes {PREFIX}initial_angle, in degrees.",
    "detents": f"A wheel or crank takes {PREFIX}periodic_detents, the notches in a turn.",
    "initial_angle": f"It takes {PREFIX}initial_value, a share of its range.",
    "periodic_detents": f"It takes {PREFIX}detents, a list of positions.",
}
_NEVER_TYPED = {
    **dict.fromkeys(("position", "rotation"), "Move or turn the object instead."),
    **dict.fromkeys(("id", "name"), "It comes from the object's name."),
    "shape": "A control has the shape of its type.",
    "key": "Only an object that becomes a shape, a body, a joint or a control has a key.",
}

RULES = Rules("Converting")
DECOMPOSE_FAILED = RULES.define(
    "decompose-failed",
    ERROR,
    PROJECT,
    summary="CoACD could not cut a prop into convex parts.",
    explanation="With `--split` the other props are still written. Without it, the command stops with status 2.",
    hint="Set its jolt_shape to auto, which needs no CoACD.",
)


def build_content(parts: list[Part], options: Options, log: Log) -> Content:
    """Build every collider and control, and go on past errors to find the rest."""
    content = Content()
    most_parts = _share_out_parts(parts)
    shared = SharedColliders(parts, options, log)
    has_solids = has_solid_content(parts)
    for part in tracked(parts, "objects"):
        if asset := asset_of(part, options.mirror_x):
            content.assets.append(asset)
            content.layers += asset.layers
        if part.control is part:
            content.controls[part] = control_fields(part, options.mirror_x, log)
            if part.parent and (outer := part.parent.control):
                message = f"it is on the control {quoted(outer.label)}, but will not move with it"
                log.report(CONTROL_POSE, part.label, message, "Parent it to the panel instead.")
        elif part.left_out:
            log.skipped(part.label, part.left_out)
        elif part.control is not None:
            log.used(part.label, f"part of {quoted(part.control.label)}", "it is below a control")
        elif part.mark is not None and not is_automatic(part):
            mends_flat = has_solids and (part.mark.is_default or not is_squashed(part))
            try:
                content.colliders += shared.colliders_of(Task(part, part.mark, most_parts[part.body], mends_flat))
            except InputError as error:
                if not (options.split and error.code == DECOMPOSE_FAILED.code):
                    raise
                log.report(DECOMPOSE_FAILED, part.label, error.message)  # the other props go on
            log.skipped(part.label, "it gives no shape")  # unless it turns up in a document
    content.colliders += automatic_colliders(parts, content.colliders, options, log)
    bodies = {collider.part.body for collider in content.colliders}
    _report_empty_bodies(parts, log)
    content.links = find_links(parts, bodies, log)
    if options.merge_static:
        from jolt_assets._convert.documents.merging import merge_static  # shapely is slow to import

        content.colliders = merge_static(content, options, log)
    content.broken_props = _broken_props(parts, log)
    return content


def _broken_props(parts: list[Part], log: Log) -> set[str]:
    """Return the props with an error, and those that a joint ties to them, which would be written without it."""
    broken = {part.prop for part in parts if part.label in log.failed or None in log.failed}
    ties = joined_props(parts) if broken else []
    while tied := {prop for props in ties if props & broken for prop in props} - broken:
        broken |= tied
    return broken


def _share_out_parts(parts: list[Part]) -> dict[Part | None, int]:
    """Return how many hulls each decomposed object may have, so that a moving body stays within its limit."""
    most = limits.MAX_SHAPES_PER_BODY
    colliders = Counter(part.body for part in parts if part.mark)
    sharers = Counter(part.body for part in parts if part.mark and part.mark.shape == "decompose" and part.moves)
    return {
        body: max((most - count) // sharers[body] + 1, 1) if sharers[body] else most
        for body, count in colliders.items()
    }


def _report_empty_bodies(parts: list[Part], log: Log) -> None:
    served: set[Part | None] = set()
    for part in parts:
        body = part.body if part.mark else None
        while body is not None and body not in served:  # a static body passes its options on to those within it
            served.add(body)
            outer = body.parent.body if body.parent else None
            body = outer if outer and not outer.moves else None
    for part in parts:
        if part.body is not part or part in served:
            continue
        hint = f"Give it a {PREFIX}shape, or marked colliders as children."
        typed = {name for name in part.options if name in part.properties}
        if typed and typed <= part.tuned:  # each is then judged on all the objects that its pattern matches
            for name in sorted(typed):
                log.report(UNUSED_PROPERTY, part.label, f"{PREFIX}{name} has no effect without a collider", hint)
        else:
            log.report(NOT_CONVERTED, part.label, "it has body options, but no collider", hint)


def split_by_prop(content: Content) -> dict[str, Content]:
    """Return the content of each prop that has any, or an error. Props that a joint links stay together."""
    leader = _leaders(content.links)
    props: defaultdict[str, Content] = defaultdict(lambda: Content(layers=content.layers))
    for collider in content.colliders:
        props[leader(collider.part.prop)].colliders.append(collider)
    for part, fields in content.controls.items():
        props[leader(part.prop)].controls[part] = fields
    for link in content.links:
        props[leader(link.props[0])].links.append(link)
    for asset in content.assets:
        props[leader(asset.part.prop)].assets.append(asset)
    for prop in content.broken_props:
        props[leader(prop)].broken_props.add(prop)
    return dict(sorted(props.items()))


def _leaders(links: list[Link]) -> Callable[[str], str]:
    """Map each prop to the first, by name, of the props that it is linked with."""
    merged: dict[str, str] = {}

    def leader(prop: str) -> str:
        while prop in merged:
            prop = merged[prop]
        return prop

    for link in links:
        first, second = sorted((leader(link.props[0]), leader(link.props[-1])))
        if first != second:
            merged[second] = first
    return leader


def report_unused_properties(parts: list[Part]) -> None:
    for part in filter(lambda part: part.properties, parts):
        hints = dict.fromkeys(_CONTROL_FIELDS, f"It is for a control, which needs a {PREFIX}type.")
        hints |= dict.fromkeys(BodyOptions.model_fields, "Put it on the object that has the body's other options.")
        role = "an object that is no control"
        if part.control is part:
            if part.properties.failed:
                continue  # what applies to it is not known
            role = "this type of control"
            hints = dict.fromkeys(hints, "") | _COUNTERPARTS
        elif part.control is not None:
            role = "a part of a control"
            hints = dict.fromkeys(hints, f"Put it on {quoted(part.control.label)}.")
        elif part.body is not None and part.body is not part:
            role = f"a part of the body {quoted(part.body.label)}"
        part.properties.report_unused(role, hints | _NEVER_TYPED)
