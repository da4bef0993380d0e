"""Which body is a document's root, and what its controls are mounted on."""

from __future__ import annotations

from collections.abc import Collection, Container

from jolt_assets._base.rule import ERROR, UPSTREAM, Rules
from jolt_assets._convert.log import Log, quoted
from jolt_assets._convert.objects.parts import Part

RULES = Rules("Converting")
CONTROL_PARENT = RULES.define(
    "control-parent",
    ERROR,
    UPSTREAM,
    summary="A control is on no body, in an exported asset whose root body moves.",
    explanation="A control is mounted on a body or on another control. Only an asset without a root body, or with a "
    "static one, can have controls that stand still in the world.",
    hint="Parent the control to a body, or convert with --split.",
)


def mounting_bodies(controls: Collection[Part], bodies: Collection[Part | None]) -> dict[Part, Part | None]:
    """Return the body under each control that rides on no other. None is the plain static content, or the world."""
    return {
        control: control.body if control.body in bodies and not control.is_on_root else None
        for control in controls
        if control.rides_on is None and not (control.is_on_root and len(bodies) == 1)
    }


def choose_root(
    bodies: Collection[Part | None],
    mounts: dict[Part, Part | None],
    asset: Part | None,
    unfit: Container[Part],
    log: Log,
) -> Part | None:
    """Return the root of an exported `asset`, else a moving body that has all the controls, else a static one.

    The upstream loader mounts every control on the root, so the root is what they are on wherever that can be.
    The `unfit` bodies need a frame of their own.
    """
    if asset:
        root = asset if asset in bodies else None
        for control, body in mounts.items():
            if body is None and root and root.moves:
                log.report(CONTROL_PARENT, control.label, f"it is not on {quoted(root.label)}, the root, which moves")
        return root
    # A body that a control names keeps its key.
    carriers = dict.fromkeys(body for control, body in mounts.items() if "parent_body" not in control.named)
    is_one_carrier = len(set(mounts.values())) == 1
    candidates = [body for body in carriers if body and (is_one_carrier or not body.moves)]
    if len(bodies) == 1 and None not in mounts.values():
        candidates += filter(None, bodies)
    root = next((body for body in candidates if body not in unfit), None)
    return root if None not in bodies or (root and root.moves) else None
