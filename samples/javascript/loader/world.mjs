// A ready-made Jolt world with a document's settings, named layers and belts. A game that has its own can do without.

import { Belts } from './conveyors.mjs';
import { DEFAULT_LAYER } from './document.mjs';
import { AssetError } from './errors.mjs';
import { object } from './fields.mjs';
import { SETTINGS } from './format.mjs';
import { Scope, requireMemory } from './scope.mjs';

const MAX_LAYERS = 32;
// Each named layer is two of Jolt's object layers, so that static bodies get a broad-phase tree of their own.
const TREES = 2;
const OBJECT_LAYERS = MAX_LAYERS * TREES;
/** More than Jolt sets aside for a world, and for each body that it may hold. */
const BYTES_PER_WORLD = 24 * 1024 * 1024;
const BYTES_PER_BODY = 64;
/** Of a step. Three frames of 1/180 s make one of 1/60 s, although their floats add up to a little less. */
const ROUNDING = 1e-9;

/** @implements {import('./instance.mjs').Host} */
export class World {
  /** @type {Set<import('./instance.mjs').Instance>} */
  instances = new Set();

  #scope;
  #layers = [DEFAULT_LAYER];
  #layerPairs;
  #owed = 0;

  /**
   * @param Jolt The initialised `jolt-physics` module, in a single-threaded build.
   * @param {object} [settings] An asset's `settings`, or some of the same fields.
   */
  constructor(Jolt, settings = {}) {
    this.Jolt = Jolt;
    this.settings = object(SETTINGS)(settings, '/settings', []);
    const { max_bodies: maxBodies, object_gravity: gravity } = this.settings;
    requireMemory(Jolt, BYTES_PER_WORLD + maxBodies * BYTES_PER_BODY, '/settings/max_bodies');
    this.#scope = new Scope(Jolt);
    this.belts = new Belts(Jolt);
    const listener = this.#scope.own(beltListener(Jolt, this.belts));
    this.#layerPairs = new Jolt.ObjectLayerPairFilterTable(OBJECT_LAYERS);
    /** The JoltInterface. */
    this.jolt = this.#scope.own(createInterface(Jolt, this.#layerPairs, maxBodies));
    /** The PhysicsSystem. */
    this.system = this.jolt.GetPhysicsSystem();
    this.system.SetContactListener(listener);
    Scope.during(Jolt, (scope) => this.system.SetGravity(scope.vec3(gravity)));
  }

  /** Jolt's object layer for a body on a named layer. A new name collides with all the others. */
  objectLayer(layer, moves) {
    if (!this.#layers.includes(layer)) {
      if (this.#layers.length === MAX_LAYERS) {
        throw new AssetError('too-many-layers', `"${layer}" does not fit, as a world has ${MAX_LAYERS} layers at most`);
      }
      this.#layers.push(layer);
    }
    return this.#layers.indexOf(layer) * TREES + Number(moves);
  }

  /** Stops two named layers from colliding, both ways. */
  separateLayers(one, other) {
    for (const [oneMoves, otherMoves] of [[true, true], [true, false], [false, true]]) {
      this.#layerPairs.DisableCollision(this.objectLayer(one, oneMoves), this.objectLayer(other, otherMoves));
    }
  }

  /** Takes one step, by default of the fixed length. */
  step(seconds = 1 / this.settings.fixed_frame_rate) {
    this.jolt.Step(seconds, 1);
    for (const instance of this.instances) instance.afterStep(seconds);
  }

  /** Lets a frame pass, in the steps that `stepping_mode` asks for. Returns how many it took. */
  update(seconds) {
    if (!(seconds >= 0 && seconds < Infinity)) throw new RangeError(`a frame can't last ${seconds} seconds`);
    const steps = planSteps(this.settings, this.#owed + seconds);
    this.#owed = Math.max(steps.reduce((owed, step) => owed - step, this.#owed + seconds), 0);
    for (const step of steps) this.step(step);
    return steps.length;
  }

  /** The shape that a ray hit or a contact is on, in any instance. See `Instance.shapeAt`. */
  shapeAt(bodyID, subShapeID) {
    for (const instance of this.instances) {
      const shape = instance.shapeAt(bodyID, subShapeID);
      if (shape) return shape;
    }
    return undefined;
  }

  /** Frees the world, with the instances in it. It can be repeated. */
  destroy() {
    for (const instance of this.instances) instance.destroy();
    this.#scope.close();
    this.jolt = this.system = null;
  }
}

/** The interface takes over the three layer tables, and frees them with itself. */
function createInterface(Jolt, pairs, maxBodies) {
  return Scope.during(Jolt, (scope) => {
    const trees = new Jolt.BroadPhaseLayerInterfaceTable(OBJECT_LAYERS, TREES);
    for (let layer = 0; layer < OBJECT_LAYERS; layer++) {
      trees.MapObjectToBroadPhaseLayer(layer, scope.own(new Jolt.BroadPhaseLayer(layer % TREES)));
      for (let moving = 1; moving < OBJECT_LAYERS; moving += TREES) pairs.EnableCollision(layer, moving);
    }
    const settings = scope.own(new Jolt.JoltSettings());
    settings.mMaxBodies = maxBodies;
    settings.mObjectLayerPairFilter = pairs;
    settings.mBroadPhaseLayerInterface = trees;
    settings.mObjectVsBroadPhaseLayerFilter =
      new Jolt.ObjectVsBroadPhaseLayerFilterTable(trees, TREES, pairs, OBJECT_LAYERS);
    return new Jolt.JoltInterface(settings);
  });
}

function beltListener(Jolt, belts) {
  const listener = new Jolt.ContactListenerJS();
  listener.OnContactValidate = () => Jolt.ValidateResult_AcceptAllContactsForThisBodyPair;
  listener.OnContactAdded = listener.OnContactPersisted = (...contact) => belts.onContact(...contact);
  listener.OnContactRemoved = () => {};
  return listener;
}

/** The lengths of the steps to take when so many seconds are owed. */
function planSteps({ stepping_mode: mode, fixed_frame_rate: rate, max_sub_steps: most }, owed) {
  const nominal = 1 / rate;
  if (mode === 'variable') return Math.fround(owed) > 0 ? [owed] : [];
  if (mode === 'fixed') return Array(Math.min(Math.floor(owed / nominal + ROUNDING), most)).fill(nominal);
  const longest = Math.max(nominal, owed / most);
  const steps = [];
  while (owed > nominal * (0.25 + ROUNDING) && steps.length < most) {
    steps.push(Math.min(longest, owed));
    owed -= steps.at(-1);
  }
  return steps;
}
