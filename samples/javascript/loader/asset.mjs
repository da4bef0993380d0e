// From a document to Jolt shapes, which any number of instances then share.

import { checkCanMove } from './bodies.mjs';
import { fillFromBuffers } from './buffers.mjs';
import { extrasOf, readDocument } from './document.mjs';
import { object } from './fields.mjs';
import { BODY_OPTIONS, POSE } from './format.mjs';
import { Instance } from './instance.mjs';
import { layoutOf } from './layouts.mjs';
import { Scope } from './scope.mjs';
import { buildShape } from './shapes.mjs';

/**
 * Reads a document and its buffers, and builds its shapes. After a failure nothing is left to free.
 * @param Jolt The initialised `jolt-physics` module.
 * @param {string | object} source The document as JSON text, or parsed.
 * @param {import('./buffers.mjs').ReadBuffer} [readBuffer] Needed if the document names buffers.
 * @returns {Promise<Asset>}
 * @throws {import('./errors.mjs').AssetError}
 */
export async function loadAsset(Jolt, source, readBuffer = undefined) {
  const notLoaded = [];
  const document = readDocument(source, notLoaded);
  await fillFromBuffers([...document.bodies, ...document.controls].flatMap(({ shapes }) => shapes), readBuffer);

  const scope = new Scope(Jolt);
  const withShape = (record) => {
    const body = { ...record, shape: buildShape(scope, record, notLoaded) };
    checkCanMove(body);
    return body;
  };
  try {
    const bodies = document.bodies.map(withShape);
    const controls = document.controls.map((record) => {
      const layout = layoutOf(record);
      const options = object(BODY_OPTIONS)({ motion: 'dynamic', mass: record.mass }, record.pointer, notLoaded);
      const shapes = record.shapes.length ? record.shapes : layout.shapes;
      return { record, layout, part: withShape({ ...options, shapes }) };
    });
    return new Asset(scope, { ...document, bodies, controls, notLoaded });
  } catch (error) {
    scope.close();
    throw error;
  }
}

/** A loaded document. It belongs to no world. */
export class Asset {
  #scope;
  #plan;

  constructor(scope, plan) {
    this.#scope = scope;
    this.#plan = plan;
    /** @type {string | undefined} */
    this.name = plan.name;
    /** The document's settings, if it has any, for `new World`. */
    this.settings = plan.settings;
    /** The document's `extras`, or an empty object. */
    this.extras = extrasOf(plan);
  }

  /**
   * Adds a copy of the asset to a world: all of it, or after a failure no body and no constraint.
   * @param {import('./instance.mjs').Host} host A `World`, or an object that describes your own.
   * @param {Partial<import('./math.mjs').Pose>} [pose]
   * @returns {Instance}
   * @throws {import('./errors.mjs').AssetError}
   */
  addTo(host, pose = {}) {
    if (!this.#plan) throw new Error('the asset has been destroyed');
    return new Instance(host, this.#plan, object(POSE)(pose, 'pose', []));
  }

  /** Lets go of the shapes. Instances keep theirs, and go on working. It can be repeated. */
  destroy() {
    this.#plan = null;
    this.#scope.close();
  }
}
