"""What `verify` finds by running an asset. The trials themselves are in the runtime."""

from __future__ import annotations

from jolt_assets._base.rule import ENGINE, ERROR, NOTE, PROJECT, WARNING, Rules

RULES = Rules("Verifying")

NOT_VERIFIED = RULES.define(
    "not-verified",
    WARNING,
    PROJECT,
    summary="An asset, or a part of it, could not be tried.",
    explanation="It has errors that the config hides, or numbers so extreme that the simulation breaks down.",
    hint="Run `jolt-assets validate --no-config` and mend its errors. Check the units: metres, kilograms, seconds.",
    essential=True,
)
RESTS_PRESSED = RULES.define(
    "rests-pressed",
    ERROR,
    ENGINE,
    summary="A button that nobody touches reads as pressed.",
    explanation="Under its own weight a spring gives by g / (2π·frequency)², whatever the mass: 16 mm at 4 Hz. A drive "
    "whose `max_force` is below the weight gives way altogether.",
    hint="The drive must carry the button's weight: make it stiffer or stronger, or lengthen `travel`.",
    example=('"travel": 0.02, "drive": {"frequency": 3, ...}', '"travel": 0.02, "drive": {"frequency": 12, ...}'),
)
RESTS_OFF_TARGET = RULES.define(
    "rests-off-target",
    ERROR,
    ENGINE,
    summary="A control with `auto_return` rests far from its target.",
    explanation="Gravity wins against its drive. Jolt reckons a turning spring from the inertia about the centre of "
    "mass, so a lever or joystick is softer than its frequency suggests.",
    hint="The drive must carry the control's weight: make it stiffer or stronger.",
)
CONTROL_DRIFTS = RULES.define(
    "control-drifts",
    NOTE,
    ENGINE,
    summary="A control that nothing holds moves under its own weight.",
    explanation="Without `auto_return` or a detent, only `resistance` keeps it where it is left.",
    hint="If it should stay where it is left, give it more `resistance`, or a detent.",
)
CONTROL_STUCK = RULES.define(
    "control-stuck",
    ERROR,
    ENGINE,
    summary="A hand is not strong enough to move a control to an end.",
    explanation="The hand gives 200 N, at the tip or the rim of a control that turns.",
    hint="Lower whatever works against the hand: `resistance`, the drive's effort, or `mass`.",
)
CONTROL_BLOCKED = RULES.define(
    "control-blocked",
    ERROR,
    ENGINE,
    summary="A control hits another control or a body within its travel.",
    explanation="A control collides with everything but its parent. The others are where they rest.",
    hint="Move the two apart, or shorten the travel. Shapes of the root body are never in the way.",
)
BUTTON_MISFIRES = RULES.define(
    "button-misfires",
    ERROR,
    ENGINE,
    summary="One push of a button does not give exactly one press and one release.",
    explanation="It does not rise as far as `released_threshold`, or it swings back through both thresholds.",
    hint="Keep both thresholds well inside the range that the button moves in, and damp its drive.",
)
NO_RETURN = RULES.define(
    "no-return",
    ERROR,
    ENGINE,
    summary="A control with `auto_return` does not get home from an end.",
    explanation="Its drive can't lift it from there, is too slow, or leaves it swinging.",
    hint="Make the drive stiffer or stronger, with a `damping` near 1.",
)
SLEEPS_ON_THE_WAY = RULES.define(
    "sleeps-on-the-way",
    WARNING,
    ENGINE,
    summary="Jolt would put a control to sleep before its drive or a detent has brought it home.",
    explanation="A body that keeps within 15 mm of one place for 0.5 s falls asleep, even while a motor moves it. Our "
    "runtime keeps controls awake; a game may not.",
    hint="Make the spring fast enough to finish in half a second, or have the game keep the body awake.",
)
DETENT_MISSED = RULES.define(
    "detent-missed",
    ERROR,
    ENGINE,
    summary="A detent does not capture a control that is brought to it.",
    explanation="Another detent has not let go by then, or this one is too weak to draw the control in.",
    hint="Keep each `release_range` short of the next detent, and make the detent stiff enough to be felt.",
)
DETENT_SLIPS = RULES.define(
    "detent-slips",
    ERROR,
    ENGINE,
    summary="A control falls out of a detent, or a switch out of a position, under its own weight.",
    explanation="The spring gives by more than the release range, or its effort limit is below the load. `resistance` "
    "does not help, because it acts only while no motor does.",
    hint="Make the spring stiffer or stronger, or the control lighter.",
)
DETENT_STICKS = RULES.define(
    "detent-sticks",
    ERROR,
    ENGINE,
    summary="A hand can't get a control out of a detent.",
    explanation="The detent is stronger than the hand's 200 N, or its release range covers all of the travel.",
    hint="Lower the detent's effort, or its release range.",
)
BODY_TOPPLES = RULES.define(
    "body-topples",
    ERROR,
    ENGINE,
    summary="A free dynamic body falls over when it is set on a level floor as authored.",
    explanation="Its centre of mass is not above what it stands on. A body that the rest of its asset holds up passes, "
    "and so does one that was placed to fall: thrown, or tilted in the air.",
    hint="Widen its base, move `center_of_mass_offset` over the base, or author it in the pose that it rests in.",
)
BODY_TUNNELS = RULES.define(
    "body-tunnels",
    ERROR,
    ENGINE,
    summary="A free dynamic body that is dropped falls through a mesh floor.",
    explanation="Jolt sees a contact from 2 cm away, and a triangle ignores a body whose centre is behind it. A small "
    "or thin body can cross both distances in one step.",
    hint="Turn on `ccd`, which needs an inner radius above 0, or make the collider thicker.",
)
BODY_NEVER_SETTLES = RULES.define(
    "body-never-settles",
    ERROR,
    ENGINE,
    summary="A free dynamic body that is dropped keeps bouncing or rocking.",
    explanation="It loses too little energy. Rolling along a level floor does not count.",
    hint="Lower `restitution`, or raise the damping.",
)
FLOOR_LEAKS = RULES.define(
    "floor-leaks",
    ERROR,
    ENGINE,
    summary="Probes fall through what looks like floor in a mesh or a height field.",
    explanation="Triangles collide only on their counter-clockwise side, and Jolt drops the tiniest. A level face that "
    "points down counts as floor unless it is an underside, the base of a wall, or overhead like a ceiling.",
    hint="Make the floor's triangles face up. In Blender, Face Orientation shows their backs in red. If they "
    "are the base of a wide block, give the block a top instead.",
)
JOINT_STARTS_APART = RULES.define(
    "joint-starts-apart",
    ERROR,
    ENGINE,
    summary="The two anchors of a ball, hinge or weld, or a hinge's two axes, do not meet at the start.",
    explanation="Jolt snaps the bodies together in the first steps, through whatever is in the way.",
    hint="Each anchor and axis is in its own body's frame, or in the asset's for an end that is pinned to the world.",
)
JOINT_UNSTABLE = RULES.define(
    "joint-unstable",
    ERROR,
    ENGINE,
    summary="A joint does not hold its bodies together.",
    explanation="Jolt's ten solver passes can't carry a heavy load through a light body, nor satisfy joints and "
    "contacts that contradict each other.",
    hint="Keep the masses of joined bodies within about 10 to 1, and see that no other joint or contact fights it.",
)
MOTOR_STALLS = RULES.define(
    "motor-stalls",
    ERROR,
    ENGINE,
    summary="A joint's motor or drive can't move its load.",
    explanation="Its `max_effort` is below what the load needs, its spring is too soft, or something is in the way.",
    hint="Give it more effort or a lighter load, and see that nothing is in the way.",
)
CONVEYOR_STALLS = RULES.define(
    "conveyor-stalls",
    ERROR,
    ENGINE,
    summary="A conveyor does not bring a test box up to its speed.",
    explanation="A belt moves cargo by friction alone, and only on the side of its body that faces local +Z.",
    hint="Give the belt's body more `friction` or less slope, keep its +Z side up, and let it carry some layer.",
)
