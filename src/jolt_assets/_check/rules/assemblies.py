"""Controls that are mounted on a body or on each other, or that have shapes of their own."""

from __future__ import annotations

from jolt_assets._base.rule import ERROR, PROJECT, UPSTREAM, WARNING, Problems, Rules
from jolt_assets._base.wording import show
from jolt_assets._check.rules.bodies import STATIC_ONLY_SHAPE, static_only_shapes
from jolt_assets._check.rules.structure import CONFLICTING_FIELDS
from jolt_assets._check.rules.tree import Node, Tree
from jolt_assets._parts.mounting import parents_first
from jolt_assets.models._bodies import ROOT_KEY

RULES = Rules("Controls")
_MOST_NAMED = 6  # of the controls in a cycle

PARENT_CYCLE = RULES.define(
    "parent-cycle",
    ERROR,
    PROJECT,
    summary="A control is mounted on itself, directly or through others.",
    explanation="Following `parent_control` must lead to a control that stands on a body or on the world.",
    hint="Remove the `parent_control` of the one that carries the others.",
    example=('"key": "throttle", "parent_control": "throttle"', '"key": "trigger", "parent_control": "throttle"'),
)
IGNORED_UPSTREAM = RULES.define(
    "ignored-upstream",
    WARNING,
    UPSTREAM,
    summary="A control has a parent or shapes of its own, which the upstream loader does not know.",
    explanation="By its documentation, that loader mounts every control on the root body, and gives it the built-in "
    "part of its type. This is reported only under `--profile upstream`.",
    hint="Remove the field, or have the game's own code read it.",
)


def check_assemblies(tree: Tree) -> Problems:
    for control in tree.controls:
        if control.text("parent_body") and control.text("parent_control"):
            both = "both `parent_body` and `parent_control`"
            hint = "Keep the one that it is fixed to. A control that rides on another has that one's body already."
            message = f"the control has {both}"
            yield CONFLICTING_FIELDS.at(control.at("parent_control"), message, both, "one", hint=hint, at_name=True)
        for shape in static_only_shapes(control):
            message = f"a {shape.get('type')} is for static bodies only, but a control moves"
            hint = "Use convex shapes. Several of them can make a hollow part."
            yield STATIC_ONLY_SHAPE.at(shape.at("type"), message, "a control", "a static body", hint=hint)
    yield from _check_cycles(tree)


def check_for_upstream(tree: Tree) -> Problems:
    """Report the fields that would make an asset behave otherwise in the upstream loader."""
    for control in tree.controls:
        for name in ("parent_body", "parent_control"):
            if (key := control.text(name)) and (name, key) != ("parent_body", ROOT_KEY):
                yield from _ignored(control, name, _remounting(tree, key, is_body=name == "parent_body"))
        if control.children("shapes"):
            yield from _ignored(control, "shapes", "give the control the solid, built-in part of its type")


def _remounting(tree: Tree, parent: str, *, is_body: bool) -> str:
    """Say what becomes of a control that is mounted in the usual place, and not on its parent."""
    usual = "the root body" if tree.has_root_body else "the world"
    outcome = f"mount the control on {usual}, where it can collide with {show(parent)}"
    if not is_body or _moves(tree, parent):
        return f"{outcome} and stays behind when that moves"
    return f"{outcome} and goes wherever the root goes" if _moves(tree, ROOT_KEY) else outcome


def _moves(tree: Tree, key: str) -> bool:
    body = tree.bodies_by_key.get(key)
    return body is not None and body.options.get("motion") in ("dynamic", "kinematic")


def _ignored(control: Node, name: str, outcome: str) -> Problems:
    message = f"the upstream loader does not know `{name}`, and would {outcome}"
    yield IGNORED_UPSTREAM.at(control.at(name), message, f"`{name}`", "no such field", at_name=True)


def _check_cycles(tree: Tree) -> Problems:
    riders = {
        key: control for control in tree.controls if control.get("parent_control") and (key := control.get("key"))
    }
    for cycle in parents_first({key: control.get("parent_control") for key, control in riders.items()})[1]:
        first, *others = map(show, cycle[:_MOST_NAMED])
        rest = [f"{len(cycle) - _MOST_NAMED:,} more"] if len(cycle) > _MOST_NAMED else []
        through = f", through {', '.join([*others, *rest])}" if others else ""
        message = f"the control {first} is mounted on itself{through}"
        yield PARENT_CYCLE.at(riders[cycle[0]].at("parent_control"), message, "a cycle", "a chain that ends")
