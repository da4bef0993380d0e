// Times real Jolt on stacks of five awake boxes: node time_stacks.mjs BOXES WARM_UP_STEPS STEPS
// Prints the CPU seconds of one step, and how far the box that strayed most has moved.
import initJolt from 'jolt-physics';

const J = await initJolt();
const [count, warmUp, steps] = process.argv.slice(2).map(Number);

// Static and moving bodies get a broad-phase tree each, as Jolt advises.
const pairs = new J.ObjectLayerPairFilterTable(2), layers = new J.BroadPhaseLayerInterfaceTable(2, 2);
for (const layer of [0, 1]) {
  pairs.EnableCollision(layer, 1);
  layers.MapObjectToBroadPhaseLayer(layer, new J.BroadPhaseLayer(layer));
}
const jolt = new J.JoltInterface(Object.assign(new J.JoltSettings(), {
  mMaxBodies: count + 1, mMaxBodyPairs: 4 * count, mMaxContactConstraints: 2 * count,
  mObjectLayerPairFilter: pairs, mBroadPhaseLayerInterface: layers,
  mObjectVsBroadPhaseLayerFilter: new J.ObjectVsBroadPhaseLayerFilterTable(layers, 2, pairs, 2),
}));
const system = jolt.GetPhysicsSystem(), bodies = system.GetBodyInterface();
system.SetGravity(new J.Vec3(0, 0, -9.81));

function add(shape, position, motion, layer) {
  const settings = new J.BodyCreationSettings(shape, new J.RVec3(...position), new J.Quat(0, 0, 0, 1), motion, layer);
  settings.mAllowSleeping = false;
  const body = bodies.CreateBody(settings);
  bodies.AddBody(body.GetID(), J.EActivation_Activate);
  return body;
}

// The same layout as stack_positions in benchmarks/runtime.py.
const side = Math.ceil(Math.sqrt(count / 5)), box = new J.BoxShape(new J.Vec3(0.5, 0.5, 0.5), 0.05);
const starts = Array.from({ length: count }, (_, i) => {
  const stack = Math.floor(i / 5);
  return [2 * (stack % side) + 0.03 * Math.sin(i), 2 * Math.floor(stack / side) + 0.03 * Math.cos(i), i % 5 + 0.5];
});
add(new J.BoxShape(new J.Vec3(200, 200, 0.5), 0.05), [0, 0, -0.5], J.EMotionType_Static, 0);
const boxes = starts.map(start => add(box, start, J.EMotionType_Dynamic, 1));
system.OptimizeBroadPhase();

for (let i = 0; i < warmUp; i++) jolt.Step(1 / 60, 1);
const before = process.cpuUsage();
for (let i = 0; i < steps; i++) jolt.Step(1 / 60, 1);
const { user, system: kernel } = process.cpuUsage(before);
const drifts = boxes.map((body, i) => {
  const p = body.GetPosition();
  return Math.hypot(p.GetX() - starts[i][0], p.GetY() - starts[i][1], p.GetZ() - starts[i][2]);
});
console.log(JSON.stringify({ seconds: (user + kernel) / 1e6 / steps, drift: Math.max(...drifts) }));
