// Adds bodies to a world, and says which of them pass through each other.

import { AssetError } from './errors.mjs';
import { compose, fromVec3, rotate, scale, subtract } from './math.mjs';
import { Scope } from './scope.mjs';

/** Refuses what Jolt would take, only to crash on it or to move it to NaN. */
export function checkCanMove({ motion, shape, pointer }) {
  if (motion === 'static') return;
  if (shape.MustBeStatic()) {
    throw new AssetError('static-only-shape', `a mesh, height field or plane can't be ${motion}`, pointer);
  }
  if (!(shape.GetMassProperties().mMass > 0)) {
    throw new AssetError('no-volume', `shapes without volume can't be ${motion}`, pointer);
  }
}

/**
 * @param {Scope} owner Removes the body on closing.
 * @param {import('./instance.mjs').Host} host
 * @param {object} record A body's options and pose, with its Jolt `shape`.
 * @param {import('./math.mjs').Pose} frame What the record's pose and velocities are relative to.
 */
export function addBody(owner, host, record, frame) {
  const { Jolt } = host;
  const bodies = host.system.GetBodyInterface();
  const moves = record.motion !== 'static';

  return Scope.during(Jolt, (scope) => {
    const body = bodies.CreateBody(creationSettings(scope, record, frame, host.objectLayer(record.layer, moves)));
    if (!Jolt.getPointer(body)) {
      const reason = `the world is full at ${host.system.GetMaxBodies()} bodies`;
      throw new AssetError('too-many-bodies', reason, record.pointer);
    }
    if (moves) {
      body.SetLinearVelocityClamped(scope.vec3(rotate(frame.rotation, record.velocity)));
      body.SetAngularVelocityClamped(scope.vec3(rotate(frame.rotation, record.angular_velocity)));
    }
    bodies.AddBody(body.GetID(), moves ? Jolt.EActivation_Activate : Jolt.EActivation_DontActivate);
    owner.defer(() => {
      if (body.IsInBroadPhase()) bodies.RemoveBody(body.GetID());
      bodies.DestroyBody(body.GetID());
    });
    return body;
  });
}

function creationSettings(scope, record, frame, objectLayer) {
  const { Jolt } = scope;
  const { position, rotation } = compose(frame, record);
  const motion = {
    static: Jolt.EMotionType_Static,
    kinematic: Jolt.EMotionType_Kinematic,
    dynamic: Jolt.EMotionType_Dynamic,
  }[record.motion];
  const settings = scope.own(
    new Jolt.BodyCreationSettings(record.shape, scope.point(position), scope.quat(rotation), motion, objectLayer),
  );
  settings.mFriction = record.friction;
  settings.mRestitution = record.restitution;
  settings.mLinearDamping = record.linear_damping;
  settings.mAngularDamping = record.angular_damping;
  settings.mGravityFactor = record.gravity_factor;
  settings.mAllowSleeping = record.allow_sleeping;
  settings.mIsSensor = record.sensor;
  settings.mMotionQuality = record.ccd ? Jolt.EMotionQuality_LinearCast : Jolt.EMotionQuality_Discrete;
  if (record.mass !== undefined) {
    settings.mOverrideMassProperties = Jolt.EOverrideMassProperties_CalculateInertia;
    settings.mMassPropertiesOverride.mMass = record.mass;
  }
  return settings;
}

/**
 * Lets the two bodies of each pair pass through each other. It takes over their collision groups.
 * @param {[object, object][]} pairs
 */
export function separate(Jolt, pairs) {
  if (!pairs.length) return;
  const members = new Map([...new Set(pairs.flat())].map((body, index) => [body, index]));
  const filter = new Jolt.GroupFilterTable(members.size); // freed with the last body that uses it
  for (const [a, b] of pairs) filter.DisableCollision(members.get(a), members.get(b));
  for (const [body, index] of members) {
    const group = body.GetCollisionGroup();
    group.SetGroupFilter(filter);
    // Two instances with one group number would pass through each other. No two live filters share an address.
    group.SetGroupID(Jolt.getPointer(filter));
    group.SetSubGroupID(index);
  }
}

/** Jolt has one gravity, so a character gets the difference to its own as a force, which lasts for one step. */
export function applyCharacterGravity({ Jolt, system, settings }, body) {
  if (!body.IsDynamic() || !body.IsActive()) return;
  const motion = body.GetMotionProperties();
  const extra = subtract(settings.character_gravity, fromVec3(system.GetGravity()));
  const force = scale(extra, motion.GetGravityFactor() / motion.GetInverseMass());
  Scope.during(Jolt, (scope) => body.AddForce(scope.vec3(force)));
}
