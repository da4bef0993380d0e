// A bare world of real Jolt, for the scripts that make their own bodies.
import initJolt from 'jolt-physics';

export const J = await initJolt();
export const vec = v => new J.Vec3(...v);
export const xyz = v => [v.GetX(), v.GetY(), v.GetZ()];

// Bodies on layer 1 collide with all, and those on layer 0 not with each other. Each has a broad-phase tree, as Jolt advises.
export function newSystem(gravity, settings = {}) {
  const pairs = new J.ObjectLayerPairFilterTable(2), layers = new J.BroadPhaseLayerInterfaceTable(2, 2);
  for (const layer of [0, 1]) {
    pairs.EnableCollision(layer, 1);
    layers.MapObjectToBroadPhaseLayer(layer, new J.BroadPhaseLayer(layer));
  }
  const jolt = new J.JoltInterface(Object.assign(new J.JoltSettings(), settings, {
    mObjectLayerPairFilter: pairs, mBroadPhaseLayerInterface: layers,
    mObjectVsBroadPhaseLayerFilter: new J.ObjectVsBroadPhaseLayerFilterTable(layers, 2, pairs, 2),
  }));
  jolt.GetPhysicsSystem().SetGravity(vec(gravity));
  return { jolt, system: jolt.GetPhysicsSystem() };
}
