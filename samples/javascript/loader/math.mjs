// Vectors are [x, y, z] and quaternions [x, y, z, w], as in a document. Plain arrays need no freeing.

/** @typedef {{position: number[], rotation: number[]}} Pose */

export const ZERO = [0, 0, 0];
export const X = [1, 0, 0];
export const Y = [0, 1, 0];
export const Z = [0, 0, 1];
export const IDENTITY = [0, 0, 0, 1];
export const DEGREE = Math.PI / 180;
export const TURN = 2 * Math.PI;

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
/** The same angle, within ±π. */
export const wrapAngle = (angle) => angle - TURN * Math.round(angle / TURN);

export const add = (a, b) => a.map((value, i) => value + b[i]);
export const subtract = (a, b) => a.map((value, i) => value - b[i]);
export const scale = (a, factor) => a.map((value) => value * factor);
export const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
export const length = (a) => Math.hypot(...a);
export const distance = (a, b) => length(subtract(a, b));
export const normalize = (a) => scale(a, 1 / length(a));
export const cross = ([ax, ay, az], [bx, by, bz]) => [ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx];

/** A unit vector at right angles to an axis: the one about which Jolt swings a hinge whose axes are opposed. */
export function perpendicular([x, y, z]) {
  return normalize(cross(Math.abs(x) > Math.abs(y) ? [z, 0, -x] : [0, z, -y], [x, y, z]));
}

export function rotate([x, y, z, w], vector) {
  const twice = scale(cross([x, y, z], vector), 2);
  return add(add(vector, scale(twice, w)), cross([x, y, z], twice));
}

/** The rotation `second` after `first`. */
export function multiply(second, first) {
  const [a, b] = [second.slice(0, 3), first.slice(0, 3)];
  const vector = add(add(scale(b, second[3]), scale(a, first[3])), cross(a, b));
  return [...vector, second[3] * first[3] - dot(a, b)];
}

/** The rotation about a vector by as many radians as it is long. */
export function rotationBy(vector) {
  const angle = length(vector);
  return angle ? [...scale(vector, Math.sin(angle / 2) / angle), Math.cos(angle / 2)] : IDENTITY;
}

/** The shortest rotation from one unit vector to another. For opposed ones, half a turn about `fallback`. */
export function rotationBetween(from, to, fallback) {
  if (length(add(from, to)) < 1e-6) return [...fallback, 0];
  const middle = normalize(add(from, to));
  return [...cross(from, middle), dot(from, middle)];
}

/** @param {Pose} pose */
export const transform = (pose, point) => add(pose.position, rotate(pose.rotation, point));

/**
 * @param {Pose} parent
 * @param {Pose} local In the parent's frame.
 * @returns {Pose}
 */
export const compose = (parent, local) => ({
  position: transform(parent, local.position),
  rotation: multiply(parent.rotation, local.rotation),
});

/** @returns {Pose} The one that undoes a pose. */
export function inverse({ position, rotation: [x, y, z, w] }) {
  return { position: rotate([-x, -y, -z, w], scale(position, -1)), rotation: [-x, -y, -z, w] };
}

// Jolt's getters return an object that their next call overwrites, so copy it at once.
export const fromVec3 = (vector) => [vector.GetX(), vector.GetY(), vector.GetZ()];
export const fromQuat = (rotation) => [...fromVec3(rotation), rotation.GetW()];

/** @returns {Pose} Where a Jolt body's origin is, in the world. */
export const poseOf = (body) => ({ position: fromVec3(body.GetPosition()), rotation: fromQuat(body.GetRotation()) });
