// Times real Jolt on awake bodies above a floor. Reads {shapes, bodies, friction, warm_up, steps}, as
// benchmarks/runtime.py writes it, and prints the CPU seconds of one step and where the bodies end.
import { readFileSync } from 'node:fs';
import { J, newSystem, vec, xyz } from './new_system.mjs';

const scene = JSON.parse(readFileSync(0, 'utf8')), count = scene.bodies.length, MARGIN = 0.05;
const { jolt, system } = newSystem([0, 0, -9.81], { mMaxBodies: count + 1, mMaxBodyPairs: 16 * count, mMaxContactConstraints: 8 * count });

// Round shapes are left along Jolt's Y axis, and their bodies turned instead: a wrapper shape would slow Jolt down.
const SHAPES = {
  box: s => new J.BoxShapeSettings(vec(s.size.map(side => side / 2)), MARGIN),
  sphere: s => new J.SphereShapeSettings(s.radius),
  capsule: s => new J.CapsuleShapeSettings(s.height / 2 - s.radius, s.radius),
  cylinder: s => new J.CylinderShapeSettings(s.height / 2, s.radius, MARGIN),
  tapered_cylinder: s => new J.TaperedCylinderShapeSettings(s.height / 2, s.top_radius, s.bottom_radius, MARGIN),
  convex(s) {
    const hull = new J.ConvexHullShapeSettings();
    for (const point of s.points) hull.mPoints.push_back(vec(point));
    return hull;
  },
};
const build = record => SHAPES[record.type](record).Create().Get(), shapes = scene.shapes.map(build);
const Y_TO_Z = new J.Quat(Math.SQRT1_2, 0, 0, Math.SQRT1_2);

function add(shape, position, rotation, motion, layer) {
  const settings = new J.BodyCreationSettings(shape, new J.RVec3(...position), rotation, motion, layer);
  const body = system.GetBodyInterface().CreateBody(Object.assign(settings, { mAllowSleeping: false, mFriction: scene.friction }));
  system.GetBodyInterface().AddBody(body.GetID(), J.EActivation_Activate);
  return body;
}

add(build({ type: 'box', size: [400, 400, 1] }), [0, 0, -0.5], new J.Quat(0, 0, 0, 1), J.EMotionType_Static, 0);
const bodies = scene.bodies.map(([number, position, turn]) => {
  const rotation = new J.Quat(...turn);
  return add(shapes[number], position, scene.shapes[number].height ? rotation.MulQuat(Y_TO_Z) : rotation, J.EMotionType_Dynamic, 1);
});
system.OptimizeBroadPhase();

for (let i = 0; i < scene.warm_up; i++) jolt.Step(1 / 60, 1);
const before = process.cpuUsage();
for (let i = 0; i < scene.steps; i++) jolt.Step(1 / 60, 1);
const { user, system: kernel } = process.cpuUsage(before);
console.log(JSON.stringify({ seconds: (user + kernel) / 1e6 / scene.steps, ends: bodies.map(body => xyz(body.GetPosition())) }));
