// Conveyor belts. A belt moves nothing itself: it tells each contact on its top what speed friction should aim at.

import { extrasOf } from './document.mjs';
import { Z, dot, fromQuat, fromVec3, rotate, scale } from './math.mjs';
import { Scope } from './scope.mjs';
import { Steering } from './steering.mjs';

/** A contact is on the top if its normal is within 60° of the body's +Z. */
const TOP_COSINE = 0.5;
/** Metres within which Jolt counts a contact. */
const REACH = 0.02;

/**
 * @typedef {object} Conveyor
 * @property {object} body
 * @property {number[]} direction Of length 1.
 * @property {'local' | 'world'} space
 * @property {number} speed In m/s.
 * @property {Set<number> | undefined} objectLayers What it carries, if not everything.
 * @property {Steering} [steering] With `centerObjects`, `centerStrength`, `alignRotation`, `rotationStep` and
 *   `rotationStrength`, which mean what they do in a document.
 */

/**
 * Starts a document's conveyor. Starting it, and each change to a setting, wakes its cargo.
 * @param {Scope} owner Removes the conveyor on closing.
 * @param {import('./instance.mjs').Host} host
 * @returns {Conveyor}
 */
export function addConveyor(owner, host, record, body) {
  const settings = {
    direction: record.direction,
    space: record.space,
    speed: record.speed,
    objectLayers: record.layers && new Set(record.layers.map((layer) => host.objectLayer(layer, true))),
    centerObjects: record.center_objects,
    centerStrength: record.center_strength,
    alignRotation: record.align_rotation,
    rotationStep: record.rotation_step,
    rotationStrength: record.rotation_strength,
  };
  const conveyor = { body, extras: extrasOf(record) };
  for (const name of Object.keys(settings)) {
    const set = (value) => {
      // A game may set the same speed in every frame, and cargo must still be able to sleep.
      if (value !== settings[name] && !sameNumbers(value, settings[name])) wakeCargo(host, body);
      settings[name] = value;
    };
    Object.defineProperty(conveyor, name, { get: () => settings[name], set, enumerable: true });
  }
  conveyor.steering = new Steering(host, conveyor);
  host.belts.add(conveyor);
  owner.defer(() => host.belts.remove(conveyor));
  wakeCargo(host, body);
  return conveyor;
}

const sameNumbers = (one, other) => Array.isArray(one) && String(one) === String(other);

function wakeCargo({ Jolt, system }, body) {
  Scope.during(Jolt, (scope) => {
    const bounds = body.GetWorldSpaceBounds();
    const near = scope.own(new Jolt.AABox(bounds.mMin, bounds.mMax));
    near.ExpandBy(scope.vec3([REACH, REACH, REACH]));
    const filters = [new Jolt.BroadPhaseLayerFilter(), new Jolt.ObjectLayerFilter()].map((one) => scope.own(one));
    system.GetBodyInterface().ActivateBodiesInAABox(near, ...filters);
  });
}

/** All the belts of one world. */
export class Belts {
  #Jolt;
  /** @type {Map<number, Conveyor>} By the address of the body. */
  #conveyors = new Map();

  constructor(Jolt) {
    this.#Jolt = Jolt;
  }

  /** @param {Conveyor} conveyor */
  add(conveyor) {
    this.#conveyors.set(this.#Jolt.getPointer(conveyor.body), conveyor);
  }

  /** @param {Conveyor} conveyor */
  remove(conveyor) {
    this.#conveyors.delete(this.#Jolt.getPointer(conveyor.body));
  }

  /** Call it from a contact listener's OnContactAdded and OnContactPersisted, with their arguments. */
  onContact(body1, body2, manifold, settings) {
    // Jolt's normal points from body 1 to body 2, and it wants the surface velocity of 2 minus that of 1.
    this.#carry(body1, body2, 1, manifold, settings);
    this.#carry(body2, body1, -1, manifold, settings);
  }

  #carry(hostAddress, cargoAddress, outwards, manifold, settings) {
    const conveyor = this.#conveyors.get(hostAddress);
    if (!conveyor || conveyor.body.IsDynamic()) return;
    const Jolt = this.#Jolt;
    const { body, direction, space, speed, objectLayers } = conveyor;
    const cargo = Jolt.wrapPointer(cargoAddress, Jolt.Body);
    if (objectLayers && !objectLayers.has(cargo.GetObjectLayer())) return;

    const rotation = fromQuat(body.GetRotation());
    const contact = Jolt.wrapPointer(manifold, Jolt.ContactManifold);
    if (outwards * dot(fromVec3(contact.mWorldSpaceNormal), rotate(rotation, Z)) < TOP_COSINE) return;
    conveyor.steering?.touch(cargo, contact);

    const velocity = scale(space === 'local' ? rotate(rotation, direction) : direction, -outwards * speed);
    Jolt.wrapPointer(settings, Jolt.ContactSettings).mRelativeLinearSurfaceVelocity.Set(...velocity);
  }
}
