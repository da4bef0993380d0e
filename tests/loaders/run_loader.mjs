// Runs documents in the sample loader. Reads {name: job} and prints {name: result}; see `Job` in running.py.
import { readFileSync } from 'node:fs';

import { AssetError, World } from '../../samples/javascript/loader/index.mjs';
import { fromVec3, poseOf, subtract } from '../../samples/javascript/loader/math.mjs';
import { Scope } from '../../samples/javascript/loader/scope.mjs';
import { loadAssetFile } from '../../samples/javascript/node_files.mjs';
import { initJolt } from './jolt_module.mjs';

const Jolt = await initJolt();
const freeMemory = () => Jolt.JoltInterface.prototype.sGetFreeMemory();
const mapValues = (entries, convert) => Object.fromEntries([...entries].map(([key, one]) => [key, convert(one)]));

const frameOf = ({ bodies, joints, controls }) => ({
  bodies: mapValues(bodies, (body) => ({
    ...poseOf(body),
    velocity: fromVec3(body.GetLinearVelocity()),
    is_active: body.IsActive(),
  })),
  joints: mapValues(joints, (joint) => joint.value),
  controls: mapValues(controls, ({ value, detent, isPressed, switchPosition, body }) => (
    { value, detent, is_pressed: isPressed, switch_position: switchPosition, ...poseOf(body) }
  )),
});

const massOf = (body) => ({
  mass: body.IsDynamic() ? 1 / body.GetMotionProperties().GetInverseMass() : null,
  center_of_mass: fromVec3(body.GetCenterOfMassPosition()),
});

/** What `read` makes of the nearest hit, or null. */
function castRay(system, [start, end], read) {
  return Scope.during(Jolt, (scope) => {
    const ray = scope.own(new Jolt.RRayCast(scope.point(start), scope.vec3(subtract(end, start))));
    const types = ['RayCastSettings', 'CastRayClosestHitCollisionCollector'];
    const filters = ['BroadPhaseLayerFilter', 'ObjectLayerFilter', 'BodyFilter', 'ShapeFilter'];
    const parts = [...types, ...filters].map((type) => scope.own(new Jolt[type]()));
    system.GetNarrowPhaseQuery().CastRay(ray, ...parts);
    return parts[1].HadHit() ? read(parts[1].mHit) : null;
  });
}

function act({ controls, conveyors }, system, { type, key, value }) {
  if (type === 'drive') return controls.get(key).driveTo(value);
  if (type === 'speed') return (conveyors.get(key).speed = value);
  const id = controls.get(key).body.GetID();
  Scope.during(Jolt, (scope) => system.GetBodyInterface().AddAngularImpulse(id, scope.vec3(value)));
}

const extrasIn = (instance) => ({
  document: instance.extras,
  bodies: Object.fromEntries(instance.bodyExtras),
  layers: Object.fromEntries(instance.layerExtras),
  ...Object.fromEntries(
    ['joints', 'controls', 'conveyors'].map((name) => [name, mapValues(instance[name], ({ extras }) => extras)]),
  ),
});

function simulate(world, asset, job) {
  const instance = asset.addTo(world, job.pose);
  const shapeOf = (hit) => world.shapeAt(hit.mBodyID, hit.mSubShapeID2);
  const result = {
    not_loaded: instance.notLoaded.map(({ pointer }) => pointer),
    masses: mapValues(instance.bodies, massOf),
    rays: job.rays.map((ray) => castRay(world.system, ray, (hit) => hit.mFraction)),
    shapes_hit: job.rays.map((ray) => castRay(world.system, ray, shapeOf)),
    extras: extrasIn(instance),
    frames: [frameOf(instance)],
  };
  for (let step = 0; step < job.steps; step++) {
    for (const action of job.actions) if (action.step === step) act(instance, world.system, action);
    world.step();
    if (job.is_traced) result.frames.push(frameOf(instance));
  }
  result.steps_taken = job.frame_times.map((seconds) => world.update(seconds));
  return { ...result, last: frameOf(instance) };
}

async function run(job) {
  let asset, world;
  try {
    asset = await loadAssetFile(Jolt, job.path);
    world = new World(Jolt, asset.settings);
    return simulate(world, asset, job);
  } catch (error) {
    if (!(error instanceof AssetError)) throw error;
    const { code, pointer, message } = error;
    return { code, pointer, message, bodies_left: world?.system.GetNumBodies() ?? 0 };
  } finally {
    asset?.destroy();
    world?.destroy();
  }
}

new World(Jolt).destroy(); // the first world leaves a few tables behind, for all later ones
const results = {};
for (const [name, job] of Object.entries(JSON.parse(readFileSync(0, 'utf8')))) {
  const before = freeMemory();
  results[name] = { ...(await run(job)), leaked: before - freeMemory() };
}
console.log(JSON.stringify(results));
