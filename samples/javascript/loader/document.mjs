// Reads a document, and checks that its records fit together. `jolt-assets validate` checks far more.

import { AssetError } from './errors.mjs';
import { object } from './fields.mjs';
import { DOCUMENT } from './format.mjs';
import { IDENTITY, ZERO } from './math.mjs';

export const ROOT = 'root';
export const DEFAULT_LAYER = 'default';

/** What an instance calls a record. */
export const keyOf = (record) => record.key ?? record.id;

/** A copy of a record's `extras`, which a game may change as it likes, or an empty object. */
export const extrasOf = (record) => structuredClone(record.extras ?? {});

/**
 * @param {string | object} source JSON text, or the result of parsing it.
 * @param {import('./errors.mjs').Omission[]} notLoaded
 * @returns {object} A copy with the defaults filled in, whose `bodies` begin with the root if there is one, and
 *   whose `controls` each follow the one that they ride on.
 */
export function readDocument(source, notLoaded) {
  const data = typeof source === 'string' ? parse(source) : source;
  const { body, shapes, ...document } = object(DOCUMENT)(data, '', notLoaded);
  const impostor = document.bodies.find(({ key }) => key === ROOT);
  if (impostor) throw new AssetError('reserved-key', `"${ROOT}" means the document's own shapes`, impostor.pointer);
  const root = { ...body, key: ROOT, position: ZERO, rotation: IDENTITY, shapes, extras: document.extras };
  if (shapes.length) document.bodies.unshift(root);
  if (!document.bodies.length && !document.controls.length) {
    throw new AssetError('empty-document', 'the document has no shape, body or control');
  }
  checkKeys(document);
  checkReferences(document);
  return { ...document, controls: parentsFirst(document.controls) };
}

function parentsFirst(controls) {
  const byKey = new Map(controls.map((control) => [control.key, control]));
  const ordered = new Set();
  for (const control of controls) {
    const chain = new Set();
    for (let link = control; link && !ordered.has(link); link = byKey.get(link.parent_control)) {
      if (chain.has(link)) {
        throw new AssetError('parent-cycle', `"${link.key}" rides on itself`, `${link.pointer}/parent_control`);
      }
      chain.add(link);
    }
    for (const link of [...chain].reverse()) ordered.add(link);
  }
  return [...ordered];
}

function parse(text) {
  try {
    return JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch (cause) {
    throw new AssetError('json-syntax', `the document is not JSON: ${cause.message}`, '', { cause });
  }
}

function checkKeys({ bodies, joints, controls, conveyors }) {
  for (const records of [bodies, joints, controls, conveyors]) requireUnique(records, keyOf, 'key');
  requireUnique(conveyors, (conveyor) => conveyor.body, 'conveyor');
}

function requireUnique(records, nameOf, thing) {
  const seen = new Set();
  for (const record of records) {
    const name = nameOf(record);
    if (seen.has(name)) throw new AssetError(`duplicate-${thing}`, `an earlier record has "${name}"`, record.pointer);
    seen.add(name);
  }
}

function checkReferences({ bodies, joints, controls, conveyors, layers }) {
  const known = {
    body: new Set(bodies.map(keyOf)),
    control: new Set(controls.map(keyOf)),
    layer: new Set([DEFAULT_LAYER, ...layers.map(keyOf)]),
  };
  const check = (kind, record, field) => {
    const missing = [record[field] ?? []].flat().find((key) => !known[kind].has(key));
    if (missing === undefined) return;
    throw new AssetError(`unknown-${kind}`, `there is no ${kind} "${missing}"`, `${record.pointer}/${field}`);
  };

  for (const body of bodies) check('layer', body, 'layer');
  for (const layer of layers) check('layer', layer, 'ignores');
  for (const conveyor of conveyors) {
    check('body', conveyor, 'body');
    check('layer', conveyor, 'layers');
  }
  for (const control of controls) {
    check('body', control, 'parent_body');
    check('control', control, 'parent_control');
    if (control.parent_body && control.parent_control) {
      throw new AssetError('conflicting-fields', 'a control is on a body or on a control, not both', control.pointer);
    }
  }
  for (const joint of joints) {
    check('body', joint, 'body_a');
    check('body', joint, 'body_b');
    if (joint.body_a === joint.body_b) throw new AssetError('joint-same-body', 'both ends are one', joint.pointer);
    if (joint.motor && joint.drive) {
      throw new AssetError('conflicting-fields', 'a joint has a motor or a drive, not both', joint.pointer);
    }
  }
}
