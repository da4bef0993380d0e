// Drops an asset on a floor in real Jolt, and prints where its bodies come to rest.
//
//   node drop.mjs DOCUMENT.json [--json]
//
// The exit status is 0 if everything comes to rest, 1 if something still moves, and 2 if it could not run.

import { parseArgs } from 'node:util';

import { AssetError, World, loadAsset } from './loader/index.mjs';
import { fromVec3, length, poseOf } from './loader/math.mjs';
import { loadAssetFile } from './node_files.mjs';

const USAGE = 'usage: node drop.mjs DOCUMENT.json [--json]';
const DROP_HEIGHT = 1; // m
const TIME_LIMIT = 30; // s
// A body that may not sleep, or touches one that may not, is at rest when it has been this slow for this long.
const REST_SPEED = 0.03; // m/s and rad/s
const REST_TIME = 1; // s, twice what Jolt waits before it puts a body to sleep

const FLOOR = { shapes: [{ id: 'floor', type: 'plane' }] };
const TEST_CRATE = {
  body: { motion: 'dynamic', friction: 0.6, ccd: true },
  shapes: [{ id: 'crate', type: 'box', size: [0.2, 0.2, 0.2] }],
};

async function drop(Jolt, asset) {
  // The floor and the test crate must fit, even if the asset fills its own `max_bodies`.
  const settings = asset.settings && { ...asset.settings, max_bodies: asset.settings.max_bodies + 2 };
  const world = new World(Jolt, settings);
  try {
    const { instance, lift, floor, bounds } = place(world, asset);
    await addProp(world, FLOOR, [0, 0, floor]);

    // If nothing of the asset can move, a crate that lands on it shows that it is solid.
    const isScenery = !instance.controls.size && [...instance.bodies.values()].every((body) => body.IsStatic());
    const [x, y] = bounds.center;
    const crate = isScenery ? await addProp(world, TEST_CRATE, [x, y, bounds.top + DROP_HEIGHT]) : null;

    const { seconds, rests } = settle(world, crate ? [crate] : bodiesOf(instance));
    const stateOf = (body) => ({ motion: motionOf(body), at_rest: rests(body), ...poseOf(body) });
    const controlStateOf = ({ type, value, body }) => ({ type, value, at_rest: rests(body) });
    return {
      at_rest: [...bodiesOf(instance), crate].every((body) => !body || rests(body)),
      seconds,
      dropped: lift !== null,
      floor,
      bodies: mapValues(instance.bodies, stateOf),
      controls: mapValues(instance.controls, controlStateOf),
      test_crate: crate && stateOf(crate),
      not_loaded: instance.notLoaded.filter(({ pointer }) => pointer !== '/settings/max_bodies'),
    };
  } finally {
    world.destroy();
  }
}

/** A loose asset is lifted above a floor at z = 0. One that can't fall stays as authored, with the floor below it. */
function place(world, asset) {
  const instance = asset.addTo(world);
  const bounds = boundsOf(bodiesOf(instance));
  if (!canFall(instance)) return { instance, lift: null, floor: bounds.bottom - DROP_HEIGHT, bounds };
  instance.destroy();
  const lift = DROP_HEIGHT - bounds.bottom;
  return { instance: asset.addTo(world, { position: [0, 0, lift] }), lift, floor: 0, bounds };
}

function canFall({ bodies, joints, controls }) {
  const constraints = [...joints.values(), ...controls.values()].map((part) => part.constraint);
  const joined = constraints.flatMap((constraint) => [constraint.GetBody1(), constraint.GetBody2()]);
  return [...bodies.values(), ...joined].every((body) => body.IsDynamic());
}

function boundsOf(bodies) {
  let [low, high] = [Array(3).fill(Infinity), Array(3).fill(-Infinity)];
  for (const body of bodies) {
    const box = body.GetWorldSpaceBounds();
    low = fromVec3(box.mMin).map((value, axis) => Math.min(value, low[axis]));
    high = fromVec3(box.mMax).map((value, axis) => Math.max(value, high[axis]));
  }
  return { bottom: low[2], top: high[2], center: low.map((value, axis) => (value + high[axis]) / 2) };
}

async function addProp(world, fields, position) {
  const document = { format: 'joltphysics-authoring', version: 1, configuration_id: 'prop', ...fields };
  const asset = await loadAsset(world.Jolt, document);
  try {
    return asset.addTo(world, { position }).bodies.get('root');
  } finally {
    asset.destroy();
  }
}

/** Steps until the bodies rest, or time is up. */
function settle(world, bodies) {
  const rate = world.settings.fixed_frame_rate;
  const lastMoved = new Map(bodies.map((body) => [body, 0]));
  let steps = 0;
  const rests = (body) => !body.IsActive() || steps - lastMoved.get(body) > REST_TIME * rate;
  while (steps < TIME_LIMIT * rate && !bodies.every(rests)) {
    world.step();
    steps++;
    for (const body of bodies) if (speedOf(body) > REST_SPEED) lastMoved.set(body, steps);
  }
  return { seconds: steps / rate, rests };
}

const bodiesOf = ({ bodies, controls }) => [...bodies.values(), ...[...controls.values()].map(({ body }) => body)];
const motionOf = (body) => (body.IsStatic() ? 'static' : body.IsKinematic() ? 'kinematic' : 'dynamic');
const speedOf = (body) =>
  Math.max(length(fromVec3(body.GetLinearVelocity())), length(fromVec3(body.GetAngularVelocity())));
const mapValues = (map, convert) => Object.fromEntries([...map].map(([key, value]) => [key, convert(value)]));

function describe(result) {
  const round = (value) => (Math.abs(value) < 0.0005 ? 0 : value).toFixed(3);
  const format = (value) => (Array.isArray(value) ? `(${value.map(round).join(', ')})` : round(value));
  const verb = ({ motion, at_rest }) => (motion === 'static' ? 'static' : at_rest ? 'rests' : 'still moving');
  const lines = [
    result.dropped
      ? `Dropped from ${DROP_HEIGHT} m on to a floor at z = 0.`
      : `The asset is fixed in place, so it stays as authored, above a floor at z = ${round(result.floor)}.`,
    ...Object.entries(result.bodies).map(([key, body]) => `${key}: ${verb(body)} at ${format(body.position)}`),
    ...Object.entries(result.controls).map(([key, one]) => `${key}: ${verb(one)} at value ${format(one.value)}`),
  ];
  if (result.test_crate) {
    lines.push(
      `A test crate, dropped on its middle: ${verb(result.test_crate)} at ${format(result.test_crate.position)}`,
      'To drop the asset itself, make its body\'s "motion" "dynamic".',
    );
  }
  lines.push(...result.not_loaded.map(({ pointer, reason }) => `Not loaded: ${pointer}: ${reason}`));
  lines.push(`${result.at_rest ? 'At rest' : 'Not at rest'} after ${result.seconds.toFixed(2)} s.`);
  return lines.join('\n');
}

function stop(message) {
  console.error(message);
  process.exit(2);
}

function readArguments() {
  const options = { json: { type: 'boolean' }, help: { type: 'boolean', short: 'h' } };
  try {
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    return values.help || positionals.length === 1 ? { ...values, path: positionals[0] } : stop(USAGE);
  } catch (error) {
    return stop(`${error.message}\n${USAGE}`);
  }
}

async function main({ path, json, help }) {
  if (help) return console.log(USAGE);
  const { default: initJolt } = await import('jolt-physics').catch((error) => {
    if (error.code !== 'ERR_MODULE_NOT_FOUND') throw error;
    stop('The package jolt-physics is missing. Run `npm install` in the folder of drop.mjs.');
  });
  const Jolt = await initJolt();
  let asset;
  try {
    asset = await loadAssetFile(Jolt, path);
    const result = await drop(Jolt, asset);
    console.log(json ? JSON.stringify(result, null, 2) : describe(result));
    process.exitCode = result.at_rest ? 0 : 1;
  } catch (error) {
    if (!(error instanceof AssetError)) throw error;
    stop(`${path}: ${error.message} [${error.code}]`);
  } finally {
    asset?.destroy();
  }
}

await main(readArguments());
