"""What `convert` reports about a model. The checks are in `_convert`, since they are its decisions too."""

from __future__ import annotations

from jolt_assets._base.rule import ERROR, NOTE, PROJECT, UPSTREAM, WARNING, Rules

RULES = Rules("Converting")

BAD_MESH_FILE = RULES.define(
    "bad-mesh-file",
    ERROR,
    PROJECT,
    summary="A model's file is damaged, past a limit, or uses something that is not read.",
    explanation="Nothing is converted from part of a file. A glTF may refer only to files in or below its own folder.",
    hint="Export the file again.",
    essential=True,
)
NOTHING_TO_CONVERT = RULES.define(
    "nothing-to-convert",
    ERROR,
    PROJECT,
    summary="A model gives no collider and no control.",
    explanation="The OBJ, STL and PLY exporters leave out hidden objects, and Selected Only leaves out all the rest.",
    hint="Check that the export holds the meshes.",
    essential=True,
)
SEVERAL_SHAPES = RULES.define(
    "several-shapes",
    ERROR,
    PROJECT,
    summary="The output is a `.jcol`, and the model is not one mesh, hull or height field.",
    explanation="Triangle meshes are joined, but other colliders would change their shape if they were.",
    hint="Write a .json, or join the colliders on purpose with --as mesh or --as convex.",
)
NOT_CONVERTED = RULES.define(
    "not-converted",
    WARNING,
    PROJECT,
    summary="Something that seems meant for physics is left out.",
    explanation="Examples are a marked object with no faces, a body with no collider, a kind of constraint that has "
    "no joint, a physics setting of Blender's that is not carried over, and a linked file that is missing.",
    hint="Check that the asset does not need it.",
)
UNREAD_HINT = RULES.define(
    "unread-hint",
    WARNING,
    PROJECT,
    summary="A name has a hint that Godot reads, and that `convert` reads only with `--hints godot`.",
    explanation="Godot takes `_` and `$` before a hint as well as `-`, and makes a dynamic body of `-rigid`. Those are "
    "not read by default, since a name such as `Pillar_col` may mean something else.",
    hint="Pass --hints godot if the model is named for Godot. If not, rename the object or pass --ignore unread-hint.",
)
SEALED_OPENING = RULES.define(
    "sealed-opening",
    WARNING,
    PROJECT,
    summary="A `UCX_` object holds separate pieces, and its one hull fills the space between them.",
    explanation="An arch of three blocks in one object becomes a wall. Pieces that all overlap, or that leave no gap "
    "of 5% of the object's diagonal or 25 cm, are not reported.",
    hint="Pass --islands for a hull around each piece, or part them in Blender with Separate > By Loose Parts.",
)
FLAT_PART = RULES.define(
    "flat-part",
    WARNING,
    PROJECT,
    summary="A part that is to be a hull or a primitive is flat, so it was given a thickness.",
    explanation="It grows behind its faces, by 1 cm at most, or by 0.1% of its width if that is more. A model in "
    "which everything is flat is the error `flat-hull` instead.",
    hint="If a modifier gives it its thickness, export the glTF with Apply Modifiers on. If it is meant to be flat, "
    "choose its thickness with --thicken, or pass --ignore flat-part.",
)
DECOMPOSE_FAILED = RULES.define(
    "decompose-failed",
    ERROR,
    PROJECT,
    summary="CoACD could not cut a prop into convex parts.",
    explanation="With `--split` the other props are still written. Without it, the command stops with status 2.",
    hint="To convert it as one hull, set its jolt_shape to convex.",
)
REPEATED_GEOMETRY = RULES.define(
    "repeated-geometry",
    NOTE,
    PROJECT,
    summary="Copies of one mesh make the document larger than it need be.",
    explanation="A shape without a buffer holds all its geometry. Copies with the same scale can share one buffer.",
    hint="Pass --cook.",
)
UNLIKELY_UNITS = RULES.define(
    "unlikely-units",
    WARNING,
    PROJECT,
    summary="A model's size suggests that its unit is not the metre.",
    explanation="Blender's glTF, OBJ, STL and PLY exporters ignore the scene's unit scale, so a door modelled in "
    "centimetres arrives 200 m tall.",
    hint="Give the size of a unit in metres with --scale. If the size is right, say so with --scale 1.",
)
POOR_FIT = RULES.define(
    "poor-fit",
    WARNING,
    PROJECT,
    summary="A mesh does not have the shape that it is marked as.",
    explanation="Uneven scale makes an ellipsoid of a sphere, and on a parent it shears a turned box. The primitive "
    "would collide where the mesh is not, so the mesh's convex hull is used. A height field is kept, but can differ "
    "from its mesh between the samples.",
    hint="Even out the scale of the object and its parents, or mark it as convex.",
)
MOVING_MESH = RULES.define(
    "moving-mesh",
    WARNING,
    UPSTREAM,
    summary="A triangle mesh or height field is on a body that moves, so its convex hull is used.",
    explanation="Only a static body can have them. The hull fills every hollow and opening.",
    hint="Set jolt_shape to convex, or to decompose if hollows must stay open.",
)
NOT_A_GRID = RULES.define(
    "not-a-grid",
    ERROR,
    PROJECT,
    summary="A mesh that is to be a height field is not an evenly spaced grid.",
    explanation="A height field has one height at each point of a grid: no walls, no overhangs, and no vertices "
    "moved sideways.",
    hint="Move a grid's vertices along Z only, or convert it as a mesh.",
)
BAD_PROPERTY = RULES.define(
    "bad-property",
    ERROR,
    PROJECT,
    summary="A `jolt_` custom property has a value that can't be used, or a needed one is missing.",
    explanation="The right value is the artist's to choose, so nothing is guessed and nothing is written.",
    hint="Change it under Object Properties > Custom Properties.",
)
REPAIRED_PROPERTY = RULES.define(
    "repaired-property",
    WARNING,
    PROJECT,
    summary="A `jolt_` custom property is wrong in a way that leaves its meaning clear.",
    explanation="Examples are a number typed as text, a key with capitals, swapped limits, and properties on the mesh "
    "data. The asset gets the repaired value.",
    hint="Change it under Object Properties > Custom Properties.",
)
UNUSED_PROPERTY = RULES.define(
    "unused-property",
    WARNING,
    PROJECT,
    summary="A `jolt_` custom property has no effect.",
    explanation="It is misspelt, or belongs to another type of control, or to a body that the object is only part of.",
    hint="Remove it.",
)
CONTROL_POSE = RULES.define(
    "control-pose",
    WARNING,
    PROJECT,
    summary="A control can't be placed exactly as it is modelled.",
    explanation="A control takes its axes from its object and its pivot from the object's origin. It can't be "
    "mirrored, start outside its limits, or ride on another control.",
    hint="Check the object's origin and local axes.",
)
CONTROL_PARENT = RULES.define(
    "control-parent",
    ERROR,
    UPSTREAM,
    summary="Controls in one asset are on bodies that move apart.",
    explanation="All the controls of a document have one parent, its root body.",
    hint="Convert with --split, or export each body with its controls to a file of its own.",
)
