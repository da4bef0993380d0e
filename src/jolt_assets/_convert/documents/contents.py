"""Sorting a placed scene into the content of its documents: one in all, or one for each prop."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable

from jolt_assets._base import limits
from jolt_assets._base.errors import InputError
from jolt_assets._base.progress import tracked
from jolt_assets._base.rule import ERROR, NOTE, PROJECT, Rules
from jolt_assets._convert.colliders.automatic import automatic_colliders, is_automatic
from jolt_assets._convert.colliders.collider import Task
from jolt_assets._convert.colliders.flat_parts import has_solid_content, is_squashed
from jolt_assets._convert.colliders.linked import SharedColliders
from jolt_assets._convert.controls.assemblies import build_controls
from jolt_assets._convert.documents.assemble import Content
from jolt_assets._convert.documents.layers import declared_layers
from jolt_assets._convert.documents.whole_asset import asset_of, typed_settings
from jolt_assets._convert.gltf_physics.bare_ends import joint_ends
from jolt_assets._convert.joints.links import Link, find_links, joined_props
from jolt_assets._convert.log import NOT_CONVERTED, Log, quoted
from jolt_assets._convert.objects.extras import merged_extras, spread_extras
from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.objects.properties import UNUSED_PROPERTY, Properties
from jolt_assets._convert.options import Options
from jolt_assets._scene.names import PREFIX

RULES = Rules("Converting")
DECOMPOSE_FAILED = RULES.define(
    "decompose-failed",
    ERROR,
    PROJECT,
    summary="CoACD could not cut a prop into convex parts.",
    explanation="With `--split` the other props are still written. Without it, the command stops with status 2.",
    hint="Set its jolt_shape to auto, which needs no CoACD.",
)
SETTINGS_IN_ONE_PROP = RULES.define(
    "settings-in-one-prop",
    NOTE,
    PROJECT,
    summary="With `--split`, the world's settings go into the document of the first prop.",
    explanation="A world takes its settings from one asset, and refuses a second that has any.",
    hint="To choose the document, put the jolt_settings_ properties on an object of that prop.",
)


def build_content(parts: list[Part], scene: Properties, options: Options, log: Log) -> Content:
    """Build every collider and control, and go on past errors to find the rest."""
    content = Content(layers=declared_layers(scene, parts), settings=typed_settings(scene), extras=scene.extras())
    spread_extras(parts)
    most_parts = _share_out_parts(parts)
    shared = SharedColliders(parts, options, log)
    has_solids = has_solid_content(parts)
    for part in tracked(parts, "objects"):
        if asset := asset_of(part):
            content.assets.append(asset)
        elif part.properties:
            content.settings += typed_settings(part.properties, part.prop)
            if part.stands_for_scene:
                content.extras = merged_extras(content.extras, part.extras)
                log.used(part.label, "settings for the whole asset", "it has settings or layers")
        if part.control is not None and part.control is not part and not (part.mark or part.left_out):
            log.used(part.label, f"part of {quoted(part.control.label)}", "it is below a control")
        elif part.left_out:
            log.skipped(part.label, part.left_out)
        elif part.mark is not None and not is_automatic(part):
            mends_flat = has_solids and (part.mark.is_default or not is_squashed(part))
            try:
                content.colliders += shared.colliders_of(Task(part, part.mark, most_parts[part.holder], mends_flat))
            except InputError as error:
                if not (options.split and error.code == DECOMPOSE_FAILED.code):
                    raise
                log.report(DECOMPOSE_FAILED, part.label, error.message)  # the other props go on
            log.skipped(part.label, "it gives no shape")  # unless it turns up in a document
    content.colliders += automatic_colliders(parts, content.colliders, options, log)
    content.controls = build_controls(parts, content.colliders, options.mirror_x, log)
    bodies = {collider.part.holder for collider in content.colliders}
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
    colliders = Counter(part.holder for part in parts if part.mark)
    sharers = Counter(part.holder for part in parts if part.mark and part.mark.shape == "decompose" and part.moves)
    return {
        body: max((most - count) // sharers[body] + 1, 1) if sharers[body] else most
        for body, count in colliders.items()
    }


def _report_empty_bodies(parts: list[Part], log: Log) -> None:
    # A static body that a glTF joint is fixed to needs no collider.
    served: set[Part | None] = {end.carrier for end, _ in joint_ends(parts) if not end.moves}
    for part in parts:
        body = part.body if part.mark and not part.control else None
        while body is not None and body not in served:  # a static body passes its options on to those within it
            served.add(body)
            outer = body.parent.body if body.parent else None
            body = outer if outer and not outer.moves else None
    for part in parts:
        if part.body is not part or part in served or (part.is_joined and not part.moves):
            continue
        hint = f"Give it a {PREFIX}shape, or marked colliders as children."
        if "joint" in part.properties and "friction" in part.properties:
            hint = f"A joint takes {PREFIX}joint_friction."
        typed = {name for name in part.options if name in part.properties}
        if typed and typed <= part.tuned:  # each is then judged on all the objects that its pattern matches
            for name in sorted(typed):
                log.report(UNUSED_PROPERTY, part.label, f"{PREFIX}{name} has no effect without a collider", hint)
        else:
            log.report(NOT_CONVERTED, part.label, "it has body options, but no collider", hint)


def split_by_prop(content: Content, log: Log) -> dict[str, Content]:
    """Return the content of each prop that has any, or an error. Props that a joint links stay together."""
    leader = _leaders(content.links)
    props: defaultdict[str, Content] = defaultdict(lambda: Content(layers=content.layers, extras=content.extras))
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
    if content.settings:
        _place_settings(content, props, leader, log)
    return dict(sorted(props.items()))


def _place_settings(content: Content, props: dict[str, Content], leader: Callable[[str], str], log: Log) -> None:
    """Give the world's settings to one prop, since a world refuses them from a second asset."""
    solid = sorted(name for name, prop in props.items() if prop.colliders or prop.controls)
    holders = [asset.part.prop for asset in content.assets if asset.settings]
    holders += [source.prop for source in content.settings if source.prop is not None]
    home = next((leader(holder) for holder in holders if leader(holder) in solid), None)
    if home is None and solid:
        home = solid[0]
        if len(solid) > 1:
            log.report(SETTINGS_IN_ONE_PROP, None, f"only the document of {quoted(home)} gets the world's settings")
    if home is not None:
        props[home].settings = content.settings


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
