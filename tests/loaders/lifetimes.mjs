// Uses the sample loader as a game would, and prints what it observes. Reads {name: document}.
// The debug build of Jolt is used, which stops at any broken precondition.
import { readFileSync } from 'node:fs';

import { readDocument } from '../../samples/javascript/loader/document.mjs';
import { World, loadAsset } from '../../samples/javascript/loader/index.mjs';
import { initJolt } from './jolt_module.mjs';

const Jolt = await initJolt('debug-wasm-compat');
const documents = JSON.parse(readFileSync(0, 'utf8'));
const freeMemory = () => Jolt.JoltInterface.prototype.sGetFreeMemory();
const heightOf = (instance, key) => instance.bodies.get(key).GetPosition().GetZ();
const advance = (world, steps) => Array.from({ length: steps }, () => world.step());

async function inWorld(observe) {
  const world = new World(Jolt);
  try {
    return await observe(world);
  } finally {
    world.destroy();
  }
}

async function loadAndUnload(world) {
  const free = [];
  for (let round = 0; round < 12; round++) {
    const asset = await loadAsset(Jolt, documents.everything);
    const instances = [0, 20].map((x) => asset.addTo(world, { position: [x, 0, 0] }));
    asset.destroy(); // the instances keep the shapes
    advance(world, 2);
    for (const instance of [...instances, ...instances]) instance.destroy();
    advance(world, 2);
    free.push(freeMemory());
  }
  return { free, bodies_left: world.system.GetNumBodies() };
}

/** Within each copy, the crate passes through the slab that it is joined to. */
async function twoCopies(world) {
  const asset = await loadAsset(Jolt, documents.joined);
  const [upper] = [0, -1].map((z) => asset.addTo(world, { position: [0, 0, z] }));
  const [one, other] = [...world.instances].map(({ bodies }) => Jolt.getPointer(bodies.get('crate').GetShape()));
  asset.destroy();
  advance(world, 90);
  return { upper_crate: heightOf(upper, 'crate'), share_shapes: one === other };
}

/** A game's own world, of which the loader knows the least. */
async function ownWorld({ system, jolt }) {
  const asset = await loadAsset(Jolt, documents.everything);
  const instance = asset.addTo({ Jolt, system, objectLayer: (layer, moves) => Number(moves) });
  jolt.Step(1 / 60, 1);
  instance.afterStep(1 / 60);
  const seen = { bodies: system.GetNumBodies(), not_loaded: instance.notLoaded.map(({ pointer }) => pointer) };
  instance.destroy();
  asset.destroy();
  return seen;
}

async function shortOfMemory() {
  const ballast = new Jolt.ArrayUint8();
  ballast.reserve(freeMemory() - 4 * 2 ** 20);
  const terrain = { id: 'terrain', type: 'heightfield', sample_count: 512, cell_size: [1, 1] };
  const shapes = [{ ...terrain, heights: Array(512 * 512).fill(0) }];
  const { code, pointer } = await loadAsset(Jolt, { ...documents.cooked, shapes }).catch((error) => error);
  Jolt.destroy(ballast);
  return [code, pointer];
}

async function misuse(world) {
  const messageOf = (call) => Promise.resolve().then(call).then(() => null, (error) => error.message);
  const asset = await loadAsset(Jolt, documents.everything);
  const { controls } = asset.addTo(world);
  return {
    pose: await messageOf(() => asset.addTo(world, { position: [0, NaN, 0] })),
    no_drive: await messageOf(() => controls.get('wheel').driveTo(1)),
    bad_goal: await messageOf(() => controls.get('joystick').driveTo(1)),
    frame: await messageOf(() => world.update(NaN)),
    no_reader: await messageOf(() => loadAsset(Jolt, documents.cooked)),
    text_reader: await messageOf(() => loadAsset(Jolt, documents.cooked, () => 'text')),
    destroyed: await messageOf(() => (asset.destroy(), asset.addTo(world))),
  };
}

console.log(JSON.stringify({
  short_of_memory: await shortOfMemory(),
  cycles: await inWorld(loadAndUnload),
  copies: await inWorld(twoCopies),
  own_world: await inWorld(ownWorld),
  misuse: await inWorld(misuse),
  defaults: readDocument(documents.everything, []),
}));
