// One copy of an asset in a world.

import { addBody, applyCharacterGravity, separate } from './bodies.mjs';
import { Control } from './controls.mjs';
import { ROOT, keyOf } from './document.mjs';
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

  #host;
  #scope;
  #characters = [];

  /** Made by `Asset.addTo`. */
  constructor(host, plan, pose) {
    this.#host = host;
    this.#scope = new Scope(host.Jolt);
    this.notLoaded = [...plan.notLoaded];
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

  /** Controls and characters need this after each step. `World` calls it for you. */
  afterStep(seconds) {
    for (const control of this.controls.values()) control.afterStep(seconds);
    for (const body of this.#characters) applyCharacterGravity(this.#host, body);
  }

  /** Removes and frees all its parts, which must not be used afterwards. It can be repeated. */
  destroy() {
    this.#host.instances?.delete(this);
    this.#scope.close();
    this.#characters = [];
    for (const parts of [this.bodies, this.joints, this.controls, this.conveyors]) parts.clear();
  }

  #addParts(plan, pose) {
    const [scope, host, apart] = [this.#scope, this.#host, []];
    for (const record of plan.bodies) {
      const body = addBody(scope, host, record, pose);
      this.bodies.set(record.key, body);
      if (record.character) this.#addCharacter(body, record);
    }
    for (const record of plan.joints) {
      this.joints.set(keyOf(record), addJoint(scope, host, record, this.bodies, pose));
      if (!record.collide) apart.push([this.bodies.get(record.body_a), this.bodies.get(record.body_b)]);
    }
    const root = this.bodies.get(ROOT);
    for (const controlPlan of plan.controls) {
      const control = new Control(scope, host, controlPlan, root, pose);
      this.controls.set(controlPlan.record.key, control);
      apart.push([control.body, root]);
    }
    separate(host.Jolt, apart.filter(([a, b]) => a && b)); // the world is no body, and collides with nothing
  }

  #addCharacter(body, { pointer }) {
    if (this.#host.settings?.character_gravity) this.#characters.push(body);
    else this.notLoaded.push({ pointer: `${pointer}/character`, reason: 'the world has no character gravity' });
  }

  #addConveyor(record) {
    const host = this.#host;
    if (!host.belts) {
      this.notLoaded.push({ pointer: record.pointer, reason: 'the world has no `belts`' });
      return;
    }
    const { direction, space, speed, layers } = record;
    const objectLayers = layers && new Set(layers.map((layer) => host.objectLayer(layer, true)));
    const conveyor = { body: this.bodies.get(record.body), direction, space, speed, objectLayers };
    host.belts.add(conveyor);
    this.#scope.defer(() => host.belts.remove(conveyor));
    this.conveyors.set(keyOf(record), conveyor);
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
