// Builds Jolt shapes. A document is Z-up and gives full sizes; Jolt's shapes are Y-up and take half sizes.

import { AssetError } from './errors.mjs';
import { checkIndices } from './jcol.mjs';
import { IDENTITY, Z, ZERO, length, multiply, scale } from './math.mjs';
import { Scope, requireMemory } from './scope.mjs';

/** Metres by which edges are rounded: Jolt's usual figure, which some of its constructors do not default to. */
const CONVEX_RADIUS = 0.05;

/** Takes Jolt's X, Y and Z to Y, Z and X. A quarter turn about X would split a height field's cells the other way. */
const Y_UP_TO_Z_UP = [0.5, 0.5, 0.5, 0.5];
const Y_UP_TYPES = new Set(['capsule', 'cylinder', 'tapered_capsule', 'tapered_cylinder', 'heightfield']);

/** More than Jolt takes while it builds a mesh or a height field. It keeps far less. */
const BYTES_PER_TRIANGLE = 320;
const BYTES_PER_SAMPLE = 24;

/** For each type: (scope, record, notLoaded) => ShapeSettings, which the scope holds. */
const SETTINGS = {
  box(scope, { size }) {
    const half = scale(size, 0.5);
    return scope.hold(new scope.Jolt.BoxShapeSettings(scope.vec3(half), Math.min(CONVEX_RADIUS, ...half)));
  },

  sphere: (scope, { radius }) => scope.hold(new scope.Jolt.SphereShapeSettings(radius)),

  capsule: (scope, { radius, height }) =>
    scope.hold(new scope.Jolt.CapsuleShapeSettings(halfShaft(height, radius, radius), radius)),

  tapered_capsule: (scope, { top_radius: top, bottom_radius: bottom, height }) =>
    scope.hold(new scope.Jolt.TaperedCapsuleShapeSettings(halfShaft(height, top, bottom), top, bottom)),

  cylinder(scope, { radius, height }) {
    const rounding = Math.min(CONVEX_RADIUS, radius, height / 2);
    return scope.hold(new scope.Jolt.CylinderShapeSettings(height / 2, radius, rounding));
  },

  tapered_cylinder(scope, { top_radius: top, bottom_radius: bottom, height }) {
    const rounding = Math.min(CONVEX_RADIUS, top, bottom, height / 2);
    return scope.hold(new scope.Jolt.TaperedCylinderShapeSettings(height / 2, top, bottom, rounding));
  },

  convex(scope, { points }) {
    const settings = scope.hold(new scope.Jolt.ConvexHullShapeSettings());
    settings.mMaxConvexRadius = CONVEX_RADIUS;
    const point = scope.vec3(ZERO);
    for (let i = 0; i < points.length; i += 3) {
      point.Set(points[i], points[i + 1], points[i + 2]);
      settings.mPoints.push_back(point);
    }
    return settings;
  },

  mesh: meshSettings,
  heightfield: heightFieldSettings,

  plane: (scope) => scope.hold(new scope.Jolt.PlaneShapeSettings(scope.own(new scope.Jolt.Plane(scope.vec3(Z), 0)))),
};

/**
 * One shape for a whole body. Each part has its place in `shapes` as its user data.
 * @param {Scope} owner Holds the result.
 * @param {{shapes: object[], center_of_mass_offset: number[], pointer: string}} body
 * @param {import('./errors.mjs').Omission[]} notLoaded
 */
export function buildShape(owner, { shapes, center_of_mass_offset: offset, pointer }, notLoaded) {
  return Scope.during(owner.Jolt, (scope) => {
    // Jolt makes no compound of a single child: it returns the child, moved if need be.
    const compound = scope.hold(new scope.Jolt.StaticCompoundShapeSettings());
    for (const [index, record] of shapes.entries()) {
      const child = Scope.during(scope.Jolt, (brief) =>
        create(scope, SETTINGS[record.type](brief, record, notLoaded), record.pointer ?? pointer),
      );
      child.SetUserData(index);
      const rotation = multiply(record.rotation ?? IDENTITY, Y_UP_TYPES.has(record.type) ? Y_UP_TO_Z_UP : IDENTITY);
      compound.AddShapeShape(scope.vec3(record.position ?? ZERO), scope.quat(rotation), child, 0);
    }
    if (length(offset) === 0) return create(owner, compound, pointer);
    const shifted = scope.hold(new scope.Jolt.OffsetCenterOfMassShapeSettings(scope.vec3(offset), compound));
    return create(owner, shifted, pointer);
  });
}

function create(owner, settings, pointer) {
  const result = settings.Create();
  try {
    if (result.HasError()) throw new AssetError('jolt-refused', `Jolt says: ${result.GetError().c_str()}`, pointer);
    return owner.hold(result.Get());
  } finally {
    result.Clear(); // the binding keeps its last result, and so the shape, alive
  }
}

/** Half the distance between the centres of a capsule's ends. Rounding must not take a ball's below 0. */
function halfShaft(height, top, bottom) {
  const shaft = height - top - bottom;
  return Math.abs(shaft) < 1e-6 * height ? 0 : shaft / 2;
}

function meshSettings(scope, { vertices, triangles, pointer }, notLoaded) {
  checkIndices(triangles, vertices.length / 3, pointer);
  requireMemory(scope.Jolt, (triangles.length / 3) * BYTES_PER_TRIANGLE, pointer);
  const settings = scope.hold(new scope.Jolt.MeshShapeSettings());
  const { mTriangleVertices: vertexList, mIndexedTriangles: triangleList } = settings;

  const vertex = scope.own(new scope.Jolt.Float3(0, 0, 0));
  vertexList.reserve(vertices.length / 3);
  for (let i = 0; i < vertices.length; i += 3) {
    [vertex.x, vertex.y, vertex.z] = [vertices[i], vertices[i + 1], vertices[i + 2]];
    vertexList.push_back(vertex);
  }
  const triangle = scope.own(new scope.Jolt.IndexedTriangle(0, 0, 0, 0));
  triangleList.reserve(triangles.length / 3);
  for (let i = 0; i < triangles.length; i += 3) {
    for (let corner = 0; corner < 3; corner++) triangle.set_mIdx(corner, triangles[i + corner]);
    triangleList.push_back(triangle);
  }

  // Dropping a triangle can shift the grid that Jolt rounds to, and so flatten another. A cooked mesh loses none.
  let count;
  do {
    count = triangleList.size();
    settings.Sanitize();
  } while (triangleList.size() < count);
  const dropped = triangles.length / 3 - count;
  if (dropped) notLoaded.push({ pointer, reason: `Jolt dropped ${dropped} degenerate or repeated triangle(s)` });
  return settings;
}

function heightFieldSettings(scope, { sample_count: count, cell_size: [cellX, cellY], heights, pointer }) {
  if (heights.length !== count * count) {
    throw new AssetError('height-count', `expected ${count} x ${count} heights, found ${heights.length}`, pointer);
  }
  if (cellX <= 0 || cellY <= 0) throw new AssetError('bad-value', 'the cell size must be above 0', pointer);
  requireMemory(scope.Jolt, heights.length * BYTES_PER_SAMPLE, pointer);

  const settings = scope.hold(new scope.Jolt.HeightFieldShapeSettings());
  // Jolt pads a count that is no multiple of its block size with holes, at the far edges, so the rest stays put.
  settings.mSampleCount = count;
  settings.mScale = scope.vec3([cellY, 1, cellX]);
  settings.mOffset = scope.vec3(scale([cellY, 0, cellX], -(count - 1) / 2));

  // Jolt's rows run along our Y, so the samples go in column by column.
  const samples = settings.mHeightSamples;
  samples.reserve(heights.length);
  for (let x = 0; x < count; x++) {
    for (let y = 0; y < count; y++) samples.push_back(heights[y * count + x]);
  }
  return settings;
}
