// The document format: each field's type and default. Names stay as the document spells them.

import {
  anyObject, between, converted, expecting, extents, flag, list, nonNegative, number, object, oneOf, optional, positive,
  range, text, typed, unitVector, vector, whole,
} from './fields.mjs';
import { HOLE } from './jcol.mjs';
import { IDENTITY, Y, ZERO } from './math.mjs';

const RECORD = { id: text, key: optional(text), name: optional(text), extras: optional(anyObject) };
const KEYED = { ...RECORD, key: text };
export const POSE = { position: optional(vector(3), ZERO), rotation: optional(unitVector(4), IDENTITY) };
const SPRING = { frequency: positive, damping: nonNegative };

// Shapes. Inline geometry is flattened, as a buffer's is.

const triples = converted(list(vector(3)), (rows) => rows.flat());
const height = (value, pointer) => (value === null ? HOLE : number(value, pointer));
const orBuffer = (inline) => (shape) => ('buffer' in shape ? { buffer: text } : inline);
const ROUND = { radius: positive, height: positive };
const TAPERED = { top_radius: nonNegative, bottom_radius: nonNegative, height: positive };

const shape = typed({ ...RECORD, ...POSE }, {
  box: { size: extents(3) },
  sphere: { radius: positive },
  capsule: ROUND,
  cylinder: ROUND,
  tapered_capsule: TAPERED,
  tapered_cylinder: TAPERED,
  convex: orBuffer({ points: triples }),
  mesh: orBuffer({ vertices: triples, triangles: triples }),
  heightfield: orBuffer({ sample_count: whole(4, 512), cell_size: extents(2), heights: list(height) }),
  plane: {},
});

// Bodies

export const BODY_OPTIONS = {
  motion: optional(oneOf(['static', 'kinematic', 'dynamic']), 'static'),
  mass: optional(positive),
  friction: optional(nonNegative, 0.2),
  restitution: optional(between(0, 1), 0),
  linear_damping: optional(nonNegative, 0.05),
  angular_damping: optional(nonNegative, 0.05),
  gravity_factor: optional(number, 1),
  character: optional(flag, false),
  allow_sleeping: optional(flag, true),
  sensor: optional(flag, false),
  ccd: optional(flag, false),
  center_of_mass_offset: optional(vector(3), ZERO),
  layer: optional(text, 'default'),
  velocity: optional(vector(3), ZERO),
  angular_velocity: optional(vector(3), ZERO),
};

// Joints

const bodyOrWorld = optional(expecting('a key or null', (value) => value === null || typeof value === 'string'), null);
const axial = (limits) => ({
  limits: optional(limits),
  friction: optional(nonNegative, 0),
  motor: optional(object({ speed: number, max_effort: positive })),
  drive: optional(object({ target: number, max_effort: positive, ...SPRING })),
});
const DISTANCE = {
  length: optional(range(0)),
  spring: optional(object({ frequency: optional(nonNegative, 0), damping: optional(nonNegative, 0.5) }), {}),
};
const JOINT = {
  ...RECORD,
  body_a: bodyOrWorld,
  body_b: bodyOrWorld,
  anchor_a: optional(vector(3), ZERO),
  anchor_b: optional(vector(3), ZERO),
  axis_a: optional(unitVector(3), Y),
  axis_b: optional(unitVector(3), Y),
  collide: optional(flag, false),
};
const JOINT_TYPES = {
  ball: {},
  weld: {},
  hinge: axial(range(-180, 180, 0)),
  slider: axial(range()),
  rope: DISTANCE,
  spring: DISTANCE,
};

// Controls

const fraction = between(0, 1);
const held = (value, effort, place) => ({
  initial_value: value,
  auto_return: flag,
  target: value,
  drive: object({ [effort]: positive, ...SPRING }),
  detents: list(object({ ...place, capture_range: positive, release_range: positive, [effort]: positive, ...SPRING })),
});
const SLIDING = { ...held(fraction, 'max_force', { value: fraction }), size: extents(3), travel: positive };
const TURNING = { ...held(fraction, 'max_torque', { value: fraction }), min_angle: number, max_angle: number };
const ROTARY = {
  initial_angle: optional(number),
  min_angle: optional(number),
  max_angle: optional(number),
  periodic_detents: optional(object({
    count: whole(1, 3600), capture_angle: positive, release_angle: positive, max_torque: positive, ...SPRING,
  })),
};

const ASSEMBLY = { parent_body: optional(text), parent_control: optional(text), shapes: optional(list(shape), []) };

const control = typed({ ...KEYED, ...POSE, ...ASSEMBLY, mass: positive, resistance: nonNegative }, {
  button: { ...SLIDING, pressed_threshold: fraction, released_threshold: fraction },
  pull_handle: SLIDING,
  slider: SLIDING,
  lever: { ...TURNING, size: extents(3) },
  switch: { ...TURNING, size: extents(3), positions: whole(2, 16) },
  knob: { ...TURNING, ...ROUND },
  joystick: { ...held(vector(2), 'max_torque', { x: number, y: number }), ...ROUND, max_angle: positive },
  wheel: { ...ROTARY, ...ROUND },
  crank: { ...ROTARY, radius: positive, handle_radius: positive, handle_height: positive },
});

// The rest

const conveyor = object({
  ...RECORD,
  body: text,
  direction: unitVector(3),
  space: optional(oneOf(['local', 'world']), 'local'),
  speed: number,
  layers: optional(list(text)),
  center_objects: optional(flag, false),
  center_strength: optional(nonNegative, 100),
  align_rotation: optional(flag, false),
  rotation_step: optional(positive, 90),
  rotation_strength: optional(nonNegative, 50),
});

export const SETTINGS = {
  object_gravity: optional(vector(3), [0, 0, -9.81]),
  character_gravity: optional(vector(3), [0, 0, -12]),
  stepping_mode: optional(oneOf(['fixed', 'semi_fixed', 'variable']), 'fixed'),
  fixed_frame_rate: optional(between(1, 1000), 60),
  max_sub_steps: optional(whole(1, 100), 4),
  max_bodies: optional(whole(1, 2 ** 23), 10000),
};

/** The format and the version come first, so that nothing else is read of a file that has the wrong ones. */
export const DOCUMENT = {
  format: oneOf(['joltphysics-authoring'], 'not-a-document'),
  version: oneOf([1, 2, 3], 'unknown-version'),
  $schema: optional(text),
  configuration_id: text,
  name: optional(text),
  body: optional(object(BODY_OPTIONS), {}),
  shapes: list(shape),
  bodies: optional(list(object({ ...KEYED, ...POSE, ...BODY_OPTIONS, shapes: list(shape) })), []),
  joints: optional(list(typed(JOINT, JOINT_TYPES, 'ball')), []),
  controls: optional(list(control), []),
  conveyors: optional(list(conveyor), []),
  layers: optional(list(object({ ...KEYED, ignores: optional(list(text), []) })), []),
  settings: optional(object(SETTINGS)),
  extras: optional(anyObject),
};
