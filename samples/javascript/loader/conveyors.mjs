// Conveyor belts. A belt moves nothing itself: it tells each contact on its top what speed friction should aim at.

import { Z, dot, fromQuat, fromVec3, rotate, scale } from './math.mjs';

/** A contact is on the top if its normal is within 60° of the body's +Z. */
const TOP_COSINE = 0.5;

/**
 * @typedef {object} Conveyor
 * @property {object} body
 * @property {number[]} direction Of length 1.
 * @property {'local' | 'world'} space
 * @property {number} speed In m/s. It can be changed, but that wakes no cargo.
 * @property {Set<number> | undefined} objectLayers What it carries, if not everything.
 */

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
    if (objectLayers && !objectLayers.has(Jolt.wrapPointer(cargoAddress, Jolt.Body).GetObjectLayer())) return;

    const rotation = fromQuat(body.GetRotation());
    const normal = fromVec3(Jolt.wrapPointer(manifold, Jolt.ContactManifold).mWorldSpaceNormal);
    if (outwards * dot(normal, rotate(rotation, Z)) < TOP_COSINE) return;

    const velocity = scale(space === 'local' ? rotate(rotation, direction) : direction, -outwards * speed);
    Jolt.wrapPointer(settings, Jolt.ContactSettings).mRelativeLinearSurfaceVelocity.Set(...velocity);
  }
}

/** @returns {import('./errors.mjs').Omission[]} The options of a conveyor's record that belts do not have. */
export function missingFeatures(record) {
  return ['center_objects', 'align_rotation']
    .filter((field) => record[field])
    .map((field) => ({ pointer: `${record.pointer}/${field}`, reason: 'belts carry cargo, but do not steer it' }));
}
