// The three ways in which a control's moving part is held: on a slide, on a pivot, or on a gimbal.
// A mount's coordinates are a list: [metres], [radians], or [radians towards X, radians towards Y].

import { limitEffort, tuneSpring } from './constraints.mjs';
import {
  IDENTITY, TURN, Y, Z, ZERO, fromQuat, length, perpendicular, rotate, rotationBy, scale, wrapAngle,
} from './math.mjs';
import { Scope } from './scope.mjs';

/**
 * @typedef {object} Mount
 * @property {(coordinates: number[]) => import('./math.mjs').Pose} poseAt The part's pose, in the control's frame.
 * @property {(rig: Rig) => Attachment} attach
 *
 * @typedef {object} Rig
 * @property {object} Jolt
 * @property {number[]} start The coordinates at which the part stands.
 * @property {number} resistance
 * @property {(kind: string, onPart: object, onParent: object, configure?: Function) => object} connect
 *   Each end is a point, axis and normal: the part's in its own frame, and the parent's in the control's.
 *
 * @typedef {object} Attachment
 * @property {object} constraint
 * @property {() => number[]} follow Reads the coordinates. Call it after each step.
 * @property {(goal: number[], motor: object, seconds: number) => void} pullTo Runs the motor for a step of about
 *   that length, with a drive's or a detent's settings.
 * @property {() => void} letGo Stops the motor. Only then does Jolt apply the resistance.
 */

function tuneMotor(settings, motor) {
  limitEffort(settings, motor.max_force ?? motor.max_torque);
  tuneSpring(settings.mSpringSettings, motor);
}

/** @returns {Mount} */
export function slide(axis, low, high) {
  const end = { point: ZERO, axis, normal: perpendicular(axis) };
  return {
    poseAt: ([travel]) => ({ position: scale(axis, travel), rotation: IDENTITY }),
    attach({ Jolt, resistance, connect }) {
      const constraint = connect('Slider', end, end);
      constraint.SetLimits(low, high);
      constraint.SetMaxFrictionForce(resistance);
      return {
        constraint,
        follow: () => [constraint.GetCurrentPosition()],
        pullTo([goal], motor) {
          tuneMotor(constraint.GetMotorSettings(), motor);
          constraint.SetMotorState(Jolt.EMotorState_Position);
          constraint.SetTargetPosition(goal);
        },
        letGo: () => constraint.SetMotorState(Jolt.EMotorState_Off),
      };
    },
  };
}

/** Jolt's motor takes the short way round, so its target is never further off than this. */
const LONGEST_PULL = 0.49 * TURN;

/**
 * The spring that pulls as hard from 1/n of the way. With stiffness k, damping c and step h, Jolt's springs drag by
 * c + h·k, so that is kept as k grows.
 */
function stiffened(motor, n, seconds) {
  const damping = Math.max(motor.damping - Math.PI * motor.frequency * seconds * (n - 1), 0) / Math.sqrt(n);
  return { ...motor, frequency: motor.frequency * Math.sqrt(n), damping };
}

/**
 * Jolt's hinge knows its angle only within a turn, and its limits must lie on either side of its zero. So the turns
 * are counted here, the zero is put where both stops fit, and a stop is switched on only when the part is near it.
 * @returns {Mount}
 */
export function pivot(axis, low, high) {
  const halfTurn = TURN / 2;
  const hasStops = Number.isFinite(high - low);
  const stop = hasStops ? ((high - low) % TURN) / 2 : 0; // to Jolt, the stops are at -stop and +stop
  const zero = hasStops ? low + stop : 0;
  const limitsAt = (angle) => {
    if (high - low <= halfTurn) return [-stop, stop];
    if (angle < low + TURN / 4) return [-stop, halfTurn - stop];
    if (angle > high - TURN / 4) return [stop - halfTurn, stop];
    return [-halfTurn, halfTurn]; // which is no limit
  };
  const poseAt = ([angle]) => ({ position: ZERO, rotation: rotationBy(scale(axis, angle)) });
  const onPart = { point: ZERO, axis, normal: perpendicular(axis) };
  const onParent = { ...onPart, normal: rotate(poseAt([zero]).rotation, onPart.normal) };

  return {
    poseAt,
    attach({ Jolt, start, resistance, connect }) {
      const constraint = connect('Hinge', onPart, onParent);
      constraint.SetMaxFrictionTorque(resistance);
      let [angle] = start;
      return {
        constraint,
        follow() {
          angle += wrapAngle(zero + constraint.GetCurrentAngle() - angle);
          constraint.SetLimits(...limitsAt(angle));
          return [angle];
        },
        pullTo([goal], motor, seconds) {
          const n = Math.max(Math.abs(goal - angle) / LONGEST_PULL, 1);
          tuneMotor(constraint.GetMotorSettings(), stiffened(motor, n, seconds));
          constraint.SetMotorState(Jolt.EMotorState_Position);
          constraint.SetLimits(-halfTurn, halfTurn); // or Jolt would clamp the target to those of this turn
          constraint.SetTargetAngle(wrapAngle(angle + (goal - angle) / n - zero));
          constraint.SetLimits(...limitsAt(angle));
        },
        letGo: () => constraint.SetMotorState(Jolt.EMotorState_Off),
      };
    },
  };
}

/**
 * A swing-twist constraint without twist. Its own X, Y and Z are the control's Z, X and Y.
 * @returns {Mount}
 */
export function gimbal(maxTilt) {
  const end = { point: ZERO, axis: Z, normal: Y };
  return {
    poseAt: ([x, y]) => ({ position: ZERO, rotation: rotationBy([-y, x, 0]) }),
    attach({ Jolt, resistance, connect }) {
      const constraint = connect('SwingTwist', end, end, (settings) => {
        settings.mNormalHalfConeAngle = settings.mPlaneHalfConeAngle = maxTilt;
        settings.mTwistMinAngle = settings.mTwistMaxAngle = 0;
        settings.mMaxFrictionTorque = resistance;
      });
      return {
        constraint,
        follow() {
          const [up, ...sideways] = rotate(fromQuat(constraint.GetRotationInConstraintSpace()), [1, 0, 0]);
          const sine = length(sideways);
          return sine ? scale(sideways, Math.atan2(sine, up) / sine) : [0, 0];
        },
        pullTo([x, y], motor) {
          tuneMotor(constraint.GetSwingMotorSettings(), motor);
          constraint.SetSwingMotorState(Jolt.EMotorState_Position);
          Scope.during(Jolt, (scope) => constraint.SetTargetOrientationCS(scope.quat(rotationBy([0, -y, x]))));
        },
        letGo: () => constraint.SetSwingMotorState(Jolt.EMotorState_Off),
      };
    },
  };
}
