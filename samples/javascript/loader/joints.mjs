// The six joints.

import { addConstraint, limitEffort, tuneSpring, worldBody } from './constraints.mjs';
import { extrasOf } from './document.mjs';
import {
  DEGREE, add, clamp, distance, perpendicular, poseOf, rotate, rotationBetween, scale, transform,
} from './math.mjs';

/**
 * @typedef {object} Joint
 * @property {string} type
 * @property {object} constraint Jolt's, as its own class.
 * @property {object} extras
 * @property {number} value Of `body_a` relative to `body_b`: a hinge's degrees or a slider's metres. For the rest,
 *   the metres between the anchors.
 */

/**
 * @param {import('./scope.mjs').Scope} owner Removes the joint on closing.
 * @param {import('./instance.mjs').Host} host
 * @param {object} record
 * @param {Map<string, object>} bodies By key.
 * @param {import('./math.mjs').Pose} frame The asset's, in which a pin's anchor and axis are given.
 * @returns {Joint}
 */
export function addJoint(owner, host, record, bodies, frame) {
  const [a, b] = ['a', 'b'].map((side) => {
    const [body, anchor] = [bodies.get(record[`body_${side}`]), record[`anchor_${side}`]];
    const pose = body ? poseOf(body) : frame;
    return {
      body: body ?? worldBody(host.Jolt),
      point: transform(pose, anchor),
      axis: rotate(pose.rotation, record[`axis_${side}`]),
      pointNow: () => transform(body ? poseOf(body) : frame, anchor),
    };
  });
  // Swinging one normal along with the axis leaves no twist between the ends, so a hinge starts at angle 0.
  b.normal = perpendicular(b.axis);
  a.normal = rotate(rotationBetween(b.axis, a.axis, b.normal), b.normal);

  const connect = (kind, ends = [a, b]) => addConstraint(owner, host, kind, ...ends);
  const { constraint, measure } = BUILDERS[record.type]({ Jolt: host.Jolt, connect, a, b }, record);
  return {
    type: record.type,
    constraint,
    extras: extrasOf(record),
    get value() {
      return measure ? measure() : distance(a.pointNow(), b.pointNow());
    },
  };
}

const BUILDERS = {
  ball: ({ connect }) => ({ constraint: connect('Point') }),
  weld: ({ connect }) => ({ constraint: connect('Fixed') }),
  rope: (parts, record) => tether(parts, record, (apart) => [0, apart]),
  spring: (parts, record) => tether(parts, record, (apart) => [apart, apart]),

  hinge({ Jolt, connect }, { limits, friction, motor, drive }) {
    const constraint = connect('Hinge');
    if (limits) constraint.SetLimits(...scale(limits, DEGREE));
    constraint.SetMaxFrictionTorque(friction);
    power(Jolt, constraint, motor, drive);
    if (motor) constraint.SetTargetAngularVelocity(motor.speed);
    if (drive) constraint.SetTargetAngle(drive.target * DEGREE);
    return { constraint, measure: () => constraint.GetCurrentAngle() / DEGREE };
  },

  slider({ Jolt, connect, a, b }, { limits, friction, motor, drive }) {
    // Jolt's limits must include 0, and a document's need not. Moving an anchor along the axis moves the zero.
    const zero = limits ? clamp(0, ...limits) : 0;
    const constraint = connect('Slider', [a, { ...b, point: add(b.point, scale(b.axis, zero)) }]);
    if (limits) constraint.SetLimits(limits[0] - zero, limits[1] - zero);
    constraint.SetMaxFrictionForce(friction);
    power(Jolt, constraint, motor, drive);
    if (motor) constraint.SetTargetVelocity(motor.speed);
    if (drive) constraint.SetTargetPosition(drive.target - zero);
    return { constraint, measure: () => constraint.GetCurrentPosition() + zero };
  },
};

/** Of a coordinate: a few times the precision of a float32. */
const ROUNDING = 2 ** -21;

function tether({ connect, a, b }, { length, spring }, defaultLength) {
  const constraint = connect('Distance');
  const apart = distance(a.point, b.point);
  const [min, max] = length ?? defaultLength(apart);
  // Jolt's rounding would leave every other taut rope slack for its first step, which then ends in a jerk.
  const rounding = ROUNDING * Math.max(1, apart, ...a.point.map(Math.abs));
  constraint.SetDistance(min, Math.abs(max - apart) < rounding ? Math.max(min, apart - rounding) : max);
  tuneSpring(constraint.GetLimitsSpringSettings(), spring);
  return { constraint };
}

function power(Jolt, constraint, motor, drive) {
  if (!motor && !drive) return;
  const settings = constraint.GetMotorSettings();
  limitEffort(settings, (motor ?? drive).max_effort);
  if (drive) tuneSpring(settings.mSpringSettings, drive);
  constraint.SetMotorState(drive ? Jolt.EMotorState_Position : Jolt.EMotorState_Velocity);
}
