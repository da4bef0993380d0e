// The Jolt constraints that joints and controls share.
// Jolt measures its body 2 relative to its body 1, and a document `a` relative to `b`. So `b` always goes first.

import { Scope } from './scope.mjs';

/**
 * One end of a constraint, in the world's frame. The two normals are parallel where a hinge's angle is 0.
 * @typedef {{body: object, point: number[], axis: number[], normal: number[]}} End
 */

/** The static body that stands for the world itself. */
export const worldBody = (Jolt) => Jolt.JoltInterface.prototype.sGetFixedToWorldBody();

/**
 * @param {Scope} owner Removes the constraint on closing.
 * @param {string} kind Jolt's name for it, such as "Hinge".
 * @param {End} a
 * @param {End} b
 * @param {(settings: object) => void} [configure]
 */
export function addConstraint(owner, { Jolt, system }, kind, a, b, configure = undefined) {
  return Scope.during(Jolt, (scope) => {
    const settings = scope.hold(new Jolt[`${kind}ConstraintSettings`]());
    placeEnd(scope, settings, kind, 1, b);
    placeEnd(scope, settings, kind, 2, a);
    configure?.(settings);
    const constraint = settings.Create(b.body, a.body);
    system.AddConstraint(constraint); // which takes the only reference
    owner.defer(() => system.RemoveConstraint(constraint));
    return Jolt.castObject(constraint, Jolt[`${kind}Constraint`] ?? Jolt.TwoBodyConstraint);
  });
}

function placeEnd(scope, settings, kind, number, { point, axis, normal }) {
  if (kind === 'SwingTwist') {
    settings[`mPosition${number}`] = scope.point(point);
    settings[`mTwistAxis${number}`] = scope.vec3(axis);
    settings[`mPlaneAxis${number}`] = scope.vec3(normal);
    return;
  }
  settings[`mPoint${number}`] = scope.point(point);
  if (kind === 'Hinge' || kind === 'Slider') {
    settings[`m${kind}Axis${number}`] = scope.vec3(axis);
    settings[`mNormalAxis${number}`] = scope.vec3(normal);
  }
}

/** @param {number} effort In N for a motor that slides, and N·m for one that turns. */
export function limitEffort(motorSettings, effort) {
  motorSettings.mMinForceLimit = motorSettings.mMinTorqueLimit = -effort;
  motorSettings.mMaxForceLimit = motorSettings.mMaxTorqueLimit = effort;
}

export function tuneSpring(springSettings, { frequency, damping }) {
  springSettings.mFrequency = frequency;
  springSettings.mDamping = damping;
}
