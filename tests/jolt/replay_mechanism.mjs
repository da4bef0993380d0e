// Steps jointed bodies, which do not collide, in real Jolt. Reads {bodies, joints, steps} as tests/soak/in_jolt.py
// writes it, and prints each body's position, rotation, velocity and spin after each step. Body 0 is the world.
import { readFileSync } from 'node:fs';
import { J, newSystem, vec, xyz } from './new_system.mjs';

const { bodies: records, joints, steps } = JSON.parse(readFileSync(0, 'utf8'));
const { jolt, system } = newSystem([0, 0, 0]); // each body has its own weight

// A body's frame is at its centre of mass and along its principal axes.
const bodies = records.map(b => {
  const motion = [J.EMotionType_Static, J.EMotionType_Kinematic, J.EMotionType_Dynamic][b.motion];
  const settings = new J.BodyCreationSettings(new J.SphereShape(1), new J.RVec3(...b.position), new J.Quat(...b.rotation), motion, 0);
  Object.assign(settings, { mLinearDamping: b.damping[0], mAngularDamping: b.damping[1], mAllowSleeping: false });
  const body = system.GetBodyInterface().CreateBody(settings);
  if (b.mass) {
    body.GetMotionProperties().SetInverseMass(1 / b.mass);
    body.GetMotionProperties().SetInverseInertia(vec(b.moments.map(moment => 1 / moment)), new J.Quat(0, 0, 0, 1));
  }
  if (b.motion) {
    body.SetLinearVelocityClamped(vec(b.velocity));
    body.SetAngularVelocityClamped(vec(b.spin));
  }
  system.GetBodyInterface().AddBody(body.GetID(), J.EActivation_Activate);
  return body;
});

const SETTINGS = { ball: 'Point', hinge: 'Hinge', slider: 'Slider', weld: 'Fixed', distance: 'Distance', stick: 'SwingTwist' };
for (const j of joints) { // Jolt's body 1 is end B
  const name = SETTINGS[j.kind], s = new J[`${name}ConstraintSettings`](), hinge = j.kind === 'hinge';
  const stick = j.kind === 'stick', point = stick ? 'mPosition' : 'mPoint';
  Object.assign(s, { [`${point}1`]: new J.RVec3(...j.anchors[1]), [`${point}2`]: new J.RVec3(...j.anchors[0]) });
  const spring = { mFrequency: j.frequency, mDamping: j.damping };
  if (j.kind === 'distance') {
    [s.mMinDistance, s.mMaxDistance] = j.limits;
    Object.assign(s.mLimitsSpringSettings, spring);
  } else if (stick) {
    for (const [n, [, normal, axis]] of [[1, j.axes[1]], [2, j.axes[0]]])
      Object.assign(s, { [`mTwistAxis${n}`]: vec(axis), [`mPlaneAxis${n}`]: vec(normal) });
    Object.assign(s, { mNormalHalfConeAngle: j.limits[1], mPlaneHalfConeAngle: j.limits[1], mMaxFrictionTorque: j.friction });
    Object.assign(s.mSwingMotorSettings, { mMinTorqueLimit: -j.effort, mMaxTorqueLimit: j.effort });
    Object.assign(s.mSwingMotorSettings.mSpringSettings, spring);
  } else if (hinge || j.kind === 'slider') {
    for (const [n, [normal, , axis]] of [[1, j.axes[1]], [2, j.axes[0]]])
      Object.assign(s, { [`m${name}Axis${n}`]: vec(axis), [`mNormalAxis${n}`]: vec(normal) });
    [s.mLimitsMin, s.mLimitsMax] = j.limits;
    s[hinge ? 'mMaxFrictionTorque' : 'mMaxFrictionForce'] = j.friction;
    Object.assign(s.mMotorSettings, { mMinForceLimit: -j.effort, mMaxForceLimit: j.effort, mMinTorqueLimit: -j.effort, mMaxTorqueLimit: j.effort });
    Object.assign(s.mMotorSettings.mSpringSettings, spring);
  }
  const constraint = J.castObject(s.Create(bodies[j.ends[1]], bodies[j.ends[0]]), J[`${name}Constraint`] ?? J.Constraint);
  system.AddConstraint(constraint);
  if (!j.power) continue;
  if (stick) { // the constraint's own X, Y and Z are the stick's Z, X and Y
    const [x, y] = j.target, tilt = Math.hypot(x, y), scale = tilt && Math.sin(tilt / 2) / tilt;
    constraint.SetSwingMotorState(J.EMotorState_Position);
    constraint.SetTargetOrientationCS(new J.Quat(0, -y * scale, x * scale, Math.cos(tilt / 2)));
    continue;
  }
  constraint.SetMotorState([J.EMotorState_Velocity, J.EMotorState_Position][j.power - 1]);
  const setters = hinge ? ['SetTargetAngularVelocity', 'SetTargetAngle'] : ['SetTargetVelocity', 'SetTargetPosition'];
  constraint[setters[j.power - 1]](j.target[0]);
}

const weights = records.map(b => vec(b.weight)), xyzw = q => [...xyz(q), q.GetW()];
const states = steps.map(seconds => {
  bodies.forEach((body, i) => body.IsDynamic() && body.AddForce(weights[i]));
  jolt.Step(seconds, 1);
  return bodies.map(b => [xyz(b.GetPosition()), xyzw(b.GetRotation()), xyz(b.GetLinearVelocity()), xyz(b.GetAngularVelocity())].flat());
});
console.log(JSON.stringify(states));
