"""What does not carry over between a document and glTF. The checks are in `_export` and `_convert`."""

from __future__ import annotations

from jolt_assets._base.rule import NOTE, PROJECT, WARNING, Rules

RULES = Rules("glTF physics")

EXTRAS_ONLY = RULES.define(
    "extras-only",
    NOTE,
    PROJECT,
    summary="glTF's physics extensions can't say this, so `export` keeps it in `jolt_` extras alone.",
    explanation="`convert` takes it back, also after a visit to Blender. Other programs that read the file see no "
    "controls, conveyors or settings, and no damping, for example.",
    hint="If the file is for another engine, set this up there.",
)
NOT_EXPORTED = RULES.define(
    "not-exported",
    WARNING,
    PROJECT,
    summary="`export` leaves out a part of the document.",
    explanation="A field that the format does not define has no place in the file, so `convert` can't bring it back.",
    hint="Keep the document, or add the field again after converting.",
)
APPROXIMATED = RULES.define(
    "physics-approximated",
    NOTE,
    PROJECT,
    summary="A glTF's physics has a detail that Jolt works out in a way of its own.",
    explanation="Jolt has one friction for rest and motion, its own rules for combining two materials, and motors that "
    "give their full effort at any speed. What changes more than a detail is reported as `not-converted`.",
    hint="Check how it behaves with `jolt-assets verify` or `simulate`.",
)
