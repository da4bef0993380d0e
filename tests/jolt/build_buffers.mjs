// Builds a Jolt shape from each convex or mesh .jcol, and prints what Jolt made of it as a line of JSON.
// Usage: node build_buffers.mjs < paths.json      (needs the npm package jolt-physics)
import { readFileSync } from 'node:fs';
import initJolt from 'jolt-physics';

const Jolt = await initJolt();
const layerPairs = new Jolt.ObjectLayerPairFilterTable(1), broadPhase = new Jolt.BroadPhaseLayerInterfaceTable(1, 1);
new Jolt.JoltInterface(Object.assign(new Jolt.JoltSettings(), { // registers the shape types
  mObjectLayerPairFilter: layerPairs,
  mBroadPhaseLayerInterface: broadPhase,
  mObjectVsBroadPhaseLayerFilter: new Jolt.ObjectVsBroadPhaseLayerFilterTable(broadPhase, 1, layerPairs, 1),
}));
const HEADER = 24, CONVEX = 1;

function fill(list, Item, count, read, ...rest) {
  for (let k = 0; k < count; k++) {
    const item = new Item(read(12 * k), read(12 * k + 4), read(12 * k + 8), ...rest);
    list.push_back(item);
    Jolt.destroy(item);
  }
}

function build(bytes) {
  const isConvex = bytes.readUInt16LE(10) === CONVEX, points = bytes.readUInt32LE(12), triangles = bytes.readUInt32LE(16);
  const float = (at) => bytes.readFloatLE(HEADER + at), index = (at) => bytes.readUInt32LE(HEADER + 12 * points + at);
  const settings = isConvex ? new Jolt.ConvexHullShapeSettings() : new Jolt.MeshShapeSettings();
  if (isConvex) {
    settings.mMaxConvexRadius = 0.05;
    fill(settings.mPoints, Jolt.Vec3, points, float);
  } else {
    fill(settings.mTriangleVertices, Jolt.Float3, points, float);
    fill(settings.mIndexedTriangles, Jolt.IndexedTriangle, triangles, index, 0);
    settings.Sanitize();
  }
  const result = settings.Create();
  const verdict = result.HasError() ? { error: result.GetError().c_str() }
    : isConvex ? { volume: result.Get().GetVolume() }
    : { dropped: triangles - settings.mIndexedTriangles.size() };
  result.Clear();
  Jolt.destroy(settings);
  return verdict;
}

for (const path of JSON.parse(readFileSync(0, 'utf8'))) console.log(JSON.stringify(build(readFileSync(path))));
