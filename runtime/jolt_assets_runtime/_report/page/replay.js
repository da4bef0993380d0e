// A film of camera.py, as parts for each of its frames.

// Plotly redraws every triangle of a view in each frame, so a replay keeps only the nearest scenery.
const MOST_SCENERY_TRIANGLES = 3000;
const MOST_TRAILS = 8; // more would be a tangle

// `faults` are the triangles of the finding, if it has any. The shapes then fade, so that what sinks is seen.
async function readReplay(film, assetParts, faults) {
  const [times, poses, props] = await Promise.all([readFloats(film.times), readFloats(film.poses), readParts(film.props)]);
  const tracks = new Map(film.moving.map((name, n) => [name, 7 * n * times.length]));
  const poseOf = (name, frame) =>
    tracks.has(name) ? [0, 1, 2, 3, 4, 5, 6].map((n) => poses[tracks.get(name) + n * times.length + frame]) : film.still[name];
  const takesPart = (part) => tracks.has(part.body) || part.body in film.still;
  const isLive = (part) => takesPart(part) && [part.body, ...part.carriers].some((name) => tracks.has(name));

  const parts = [...assetParts.filter((part) => part.role !== "source"), ...props];
  const live = parts.filter(isLive).map((part) => ({ ...part, isLive: true }));
  const still = parts.filter((part) => takesPart(part) && !isLive(part)).map((part) => posed(part, poseOf, 0));
  const absent = parts.filter((part) => !takesPart(part) && part.triangles.length).map((part) => ({ ...part, role: "faded" }));
  const whole = [...still.map((part) => (faults.length && part.role === "static" ? { ...part, role: "faded" } : part)), ...absent];
  const scenery = nearest(whole, film.focus);
  const centers = live.filter((part) => part.role === "center");
  const trails = centers.length > MOST_TRAILS ? [] : centers.map((center) => trailOf(center, poseOf, times.length));
  const partsAt = (frame) => live.map((part) => posed(part, poseOf, frame));
  return { ...film, times, scenery: [...scenery, ...faults, ...trails], partsAt, isCropped: scenery !== whole };
}

function trailOf(center, poseOf, frames) {
  const places = Array.from({ length: frames }, (_, frame) => posed(center, poseOf, frame)).filter((place) => !place.isGone);
  const edges = places.slice(1).flatMap((_, n) => [n, n + 1]);
  const vertices = Float32Array.from(places.flatMap((place) => [...place.vertices]));
  return { ...center, role: "trail", isLive: false, vertices, edges, dots: [] };
}

function posed(part, poseOf, frame) {
  const poses = part.carriers.map((name) => poseOf(name, frame));
  const vertices = new Float32Array(part.vertices);
  if ([poseOf(part.body, frame), ...poses].some((pose) => pose && Number.isNaN(pose[0]))) return { ...part, isGone: true };
  for (let n = 0; n < vertices.length; n += 3) {
    const pose = poses[(n / 3) % poses.length];
    if (!pose) continue;
    const [px, py, pz, qx, qy, qz, w] = pose;
    const [x, y, z] = [vertices[n], vertices[n + 1], vertices[n + 2]];
    // v + w·t + q × t, with t = 2·q × v
    const [tx, ty, tz] = [2 * (qy * z - qz * y), 2 * (qz * x - qx * z), 2 * (qx * y - qy * x)];
    vertices[n] = px + x + w * tx + qy * tz - qz * ty;
    vertices[n + 1] = py + y + w * ty + qz * tx - qx * tz;
    vertices[n + 2] = pz + z + w * tz + qx * ty - qy * tx;
  }
  return { ...part, vertices };
}

function nearest(parts, [low, high]) {
  if (sum(parts, (part) => part.triangles.length / 3) <= MOST_SCENERY_TRIANGLES) return parts;
  const middle = low.map((value, axis) => (value + high[axis]) / 2);
  const distances = parts.map(({ vertices, triangles }) =>
    new Float64Array(triangles.length / 3).map((_, face) => {
      let squared = 0; // to the box around the triangle, so that a large one counts where it is nearest
      for (let axis = 0; axis < 3; axis++) {
        const at = (corner) => vertices[3 * triangles[3 * face + corner] + axis] - middle[axis];
        squared += Math.max(Math.min(at(0), at(1), at(2)), -Math.max(at(0), at(1), at(2)), 0) ** 2;
      }
      return squared;
    }),
  );
  const reach = Float64Array.from(distances.flatMap((list) => [...list])).sort()[MOST_SCENERY_TRIANGLES - 1];
  return parts.map((part, n) => cropped(part, (face) => distances[n][face] <= reach)).filter((part) => part.vertices.length);
}

function cropped(part, isKept) {
  if (!part.triangles.length) return part;
  const corners = part.triangles.filter((_, n) => isKept(Math.floor(n / 3)));
  const numbers = new Map([...new Set(corners)].map((index, n) => [index, n]));
  const vertices = new Float32Array(3 * numbers.size);
  for (const [index, n] of numbers) vertices.set(part.vertices.subarray(3 * index, 3 * index + 3), 3 * n);
  const edges = part.edges.filter((index, n) => numbers.has(index) && numbers.has(part.edges[n ^ 1]));
  const renumbered = (list) => list.map((index) => numbers.get(index));
  return { ...part, vertices, triangles: renumbered(corners), edges: renumbered(edges), dots: part.dots.slice(0, 0) };
}
