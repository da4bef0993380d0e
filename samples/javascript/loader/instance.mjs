// One copy of an asset in a world.

import { addBody, applyCharacterGravity, separate } from './bodies.mjs';
import { Control } from './controls.mjs';
import { addConveyor } from './conveyors.mjs';
import { ROOT, extrasOf, keyOf } from './document.mjs';
import { SETTINGS } from './format.mjs';
import { addJoint } from './joints.mjs';
import { Scope } from './scope.mjs';

/**
 * What the loader needs to know of a world. `World` has it all. If an asset needs an optional member that is missing,
 * its instance says so in `notLoaded`.
 * @typedef {object} Host
 * @property {object} Jolt The initialised `jolt-physics` module.
 * @property {object} system The PhysicsSystem.
 * @property {(layer: string, moves: boolean) => number} objectLayer Jolt's object layer for a body on a named layer.
 * @property {(one: string, other: string) => void} [separateLayers] Stops two named layers from colliding.
 * @property {import('./conveyors.mjs').Belts} [belts] Those that the world's contact listener calls.
 * @property {object} [settings] The settings in force, named as in a document.
 * @property {Set<Instance>} [instances] Each instance keeps itself in this set while it exists.
 */

export class Instance {
  /** @type {Map<string, object>} Jolt's bodies by key. The document's own shapes, if it has any, are "root". */
  bodies = new Map();
  /** @type {Map<string, import('./joints.mjs').Joint>} By key, or by id for one without a key. */
  joints = new Map();
  /** @type {Map<string, Control>} By key. */
  controls = new Map();
  /** @type {Map<string, import('./conveyors.mjs').Conveyor>} By key, or by id for one without a key. */
  conveyors = new Map();
  /** @type {import('./errors.mjs').Omission[]} All that the document asks for and this instance lacks. */
  notLoaded;
  /** The document's `extras`, or an empty object. */
  extras;
  /** @type {Map<string, object>} The `extras` of the bodies, by key. Those of "root" are the document's. */
  bodyExtras;
  /** @type {Map<string, object>} The `extras` of the document's layers, by key. */
  layerExtras;

  #host;
  #scope;
  #characters = [];
  /** Each body, a control's too, with the records of its shapes, by Jolt's number for it. */
  #shapes = new Map();

  /** Made by `Asset.addTo`. */
  constructor(host, plan, pose) {
    this.#host = host;
    this.#scope = new Scope(host.Jolt);
    this.notLoaded = [...plan.notLoaded];
    const extrasByKey = (records) => new Map(records.map((record) => [record.key, extrasOf(record)]));
    this.extras = extrasOf(plan);
    this.bodyExtras = extrasByKey(plan.bodies);
    this.layerExtras = extrasByKey(plan.layers);
    try {
      this.#addParts(plan, pose);
      for (const record of plan.conveyors) this.#addConveyor(record);
      this.#applyLayers(plan.layers);
      this.#compareSettings(plan.settings);
      this.afterStep(0);
    } catch (error) {
      this.destroy();
      throw error;
    }
    host.instances?.add(this);
  }

  /** Controls, characters and belts that steer need this after each step. `World` calls it for you. */
  afterStep(seconds) {
    for (const control of this.controls.values()) control.afterStep(seconds);
    for (const body of this.#characters) applyCharacterGravity(this.#host, body);
    for (const { steering } of this.conveyors.values()) steering.afterStep(seconds);
  }

  /**
   * The shape that a ray hit or a contact is on.
   * @param bodyID A Jolt BodyID, as in a hit's `mBodyID`.
   * @param subShapeID A Jolt SubShapeID, as in a hit's `mSubShapeID2`.
   * @returns {{id?: string, key?: string, name?: string, extras: object} | undefined} Nothing if the body is another's.
   */
  shapeAt(bodyID, subShapeID) {
    const owner = this.#shapes.get(bodyID.GetIndexAndSequenceNumber());
    if (!owner) return undefined;
    const record = owner.shapes[owner.body.GetShape().GetSubShapeUserData(subShapeID)];
    return { id: record.id, key: record.key, name: record.name, extras: extrasOf(record) };
  }

  /** Removes and frees all its parts, which must not be used afterwards. It can be repeated. */
  destroy() {
    this.#host.instances?.delete(this);
    this.#scope.close();
    this.#characters = [];
    for (const parts of [this.bodies, this.joints, this.controls, this.conveyors, this.#shapes]) parts.clear();
  }

  #addParts(plan, pose) {
    const [scope, host, apart] = [this.#scope, this.#host, []];
    for (const record of plan.bodies) {
      const body = addBody(scope, host, record, pose);
      this.bodies.set(record.key, body);
      this.#keepShapes(body, record);
      if (record.character) this.#addCharacter(body, record);
    }
    for (const record of plan.joints) {
      this.joints.set(keyOf(record), addJoint(scope, host, record, this.bodies, pose));
      if (!record.collide) apart.push([this.bodies.get(record.body_a), this.bodies.get(record.body_b)]);
    }
    for (const controlPlan of plan.controls) {
      const { record, part } = controlPlan;
      const carrier = this.controls.get(record.parent_control);
      const parent = carrier?.body ?? this.bodies.get(record.parent_body ?? ROOT);
      const control = new Control(scope, host, controlPlan, parent, carrier?.ridersFrame ?? pose);
      this.controls.set(record.key, control);
      this.#keepShapes(control.body, part);
      apart.push([control.body, parent]);
    }
    separate(host.Jolt, apart.filter(([a, b]) => a && b)); // the world is no body, and collides with nothing
  }

  #keepShapes(body, { shapes }) {
    this.#shapes.set(body.GetID().GetIndexAndSequenceNumber(), { body, shapes });
  }

  #addCharacter(body, { pointer }) {
    if (this.#host.settings?.character_gravity) this.#characters.push(body);
    else this.notLoaded.push({ pointer: `${pointer}/character`, reason: 'the world has no character gravity' });
  }

  #addConveyor(record) {
    if (!this.#host.belts) {
      this.notLoaded.push({ pointer: record.pointer, reason: 'the world has no `belts`' });
      return;
    }
    this.conveyors.set(keyOf(record), addConveyor(this.#scope, this.#host, record, this.bodies.get(record.body)));
  }

  #applyLayers(layers) {
    for (const { key, ignores, pointer } of layers) {
      if (this.#host.separateLayers) {
        for (const other of ignores) this.#host.separateLayers(key, other);
      } else if (ignores.length) {
        this.notLoaded.push({ pointer: `${pointer}/ignores`, reason: 'the world has no `separateLayers`' });
      }
    }
  }

  /** Settings belong to the whole world, so an instance changes none. It says which of its own are not in force. */
  #compareSettings(own) {
    for (const name of own ? Object.keys(SETTINGS) : []) {
      if (String(own[name]) === String(this.#host.settings?.[name])) continue;
      this.notLoaded.push({ pointer: `/settings/${name}`, reason: 'the world was not made with this setting' });
    }
  }
}
