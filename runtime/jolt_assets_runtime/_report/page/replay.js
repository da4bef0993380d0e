// A film of film.py, as parts for each of its frames.

// Plotly redraws every triangle of a view in each frame, so a replay keeps only the nearest scenery.
const MOST_SCENERY_TRIANGLES = 3000;
const MOST_TRAILS = 8; // more would be a tangle
const SMALLEST_MARKED = 0.1; // of the view

// `blame` is a finding's share of the film, if it is played for one, and `extras` are the parts of its highlight.
async function readReplay(film, assetParts, blame, extras) {
  const [times, poses, props, guides] = await Promise.all([
    readFloats(film.times),
    readFloats(film.poses),
    readParts(film.props),
    readParts(blame?.layers ?? []),
  ]);
  const tracks = new Map(film.moving.map((name, n) => [name, 7 * n * times.length]));
  const poseOf = (name, frame) =>
    tracks.has(name) ? [0, 1, 2, 3, 4, 5, 6].map((n) => poses[tracks.get(name) + n * times.length + frame]) : film.still[name];
  const takesPart = (part) => tracks.has(part.body) || part.body in film.still;
  const isLive = (part) => takesPart(part) && [part.body, ...part.carriers].some((name) => tracks.has(name));

  const focus = blame?.focus ?? widened(film.sweep, 1.1);
  const cast = [...assetParts.filter((part) => part.body !== "source"), ...props];
  const parts = blame ? castFor(blame, cast, extras, isLive) : cast;
  const hasPlace = guides.some((part) => part.role === "place");
  const live = parts.filter(isLive).map((part) => ({ ...part, isLive: true }));
  const still = parts.filter((part) => takesPart(part) && !isLive(part)).map((part) => posed(part, poseOf, 0));
  const absent = parts.filter((part) => !takesPart(part) && part.triangles.length).map((part) => (part.isBlamed ? part : faded(part)));
  const whole = [...still, ...absent];
  const near = nearest(whole, focus);
  const scenery = [
    ...near,
    ...extras.map((part) => ({ ...part, isSheer: true })),
    ...guides,
    ...trailsOf(live, poseOf, times.length),
    ...(hasPlace && blame.frame ? ghostsOf(live, poseOf, blame.frame, times.length) : []),
  ];
  const shown = live.filter((part) => part.role !== "center" || (!hasPlace && outgrowsItsMark(part, live, focus)));
  const partsAt = (frame) => shown.map((part) => posed(part, poseOf, frame));
  const all = boundsOf([...scenery, ...partsAt(0).filter((part) => !part.isGone)], film.sweep, focus);
  const box = Stage.room(all, focus);
  return { times, blame, scenery, partsAt, box, focus, isCropped: near !== whole || sizeOf(box) < sizeOf(all) };
}

// Paints the parts for a finding. The others turn faint, so that they hide nothing, and lose their guides.
function castFor({ culprits, obstacles, originals }, parts, extras, isLive) {
  const hasDetails = extras.some((part) => part.role === "fault");
  return painted(parts, culprits, obstacles, hasDetails).flatMap((part) => {
    if (part.isBlamed || ["floor", "belt"].includes(part.role) || (part.role === "joint" && isLive(part))) return part;
    if (!isSolid(part) || part.role === "double" || isAmong(part, originals)) return [];
    return isLive(part) && part.role !== "prop" ? { ...part, isSheer: true } : faded(part);
  });
}

// Whether a centre of mass can be marked without hiding its body.
function outgrowsItsMark(center, parts, focus) {
  return sizeOf(boundsOf(parts.filter((part) => part.body === center.body))) > SMALLEST_MARKED * sizeOf(focus);
}

// A line follows each centre of mass, and the middle of each body of the trial's that a finding is about.
function trailsOf(parts, poseOf, frames) {
  const props = parts.filter((part) => part.isBlamed && part.role === "prop");
  const centers = [...parts.filter((part) => part.role === "center"), ...props.map((part) => ({ ...part, vertices: middleOf(boundsOf([part])) }))];
  return (centers.length > MOST_TRAILS ? [] : centers).map((center) => {
    const places = Array.from({ length: frames }, (_, frame) => posed(center, poseOf, frame)).filter((place) => !place.isGone);
    const edges = places.slice(1).flatMap((_, n) => [n, n + 1]);
    const vertices = Float32Array.from(places.flatMap((place) => [...place.vertices]));
    return { ...center, role: "trail", isLive: false, isSheer: false, vertices, triangles: [], edges, dots: [] };
  });
}

// Outlines of what moves, in the frames on each side of a crossing, which is over too soon for the eye.
function ghostsOf(parts, poseOf, frame, frames) {
  const isFast = (part) => {
    const [before, after] = [frame - 1, frame].map((at) => middleOf(boundsOf([posed(part, poseOf, at)])));
    return Math.hypot(...sidesOf([before, after])) > Math.min(...sidesOf(boundsOf([part]))) / 2;
  };
  const solids = parts.filter((part) => part.isBlamed && part.triangles.length && isFast(part));
  const outlines = solids.map((part) => ({ ...part, role: "ghost", isLive: false, isSheer: false, triangles: [], edges: outlineOf(part) }));
  return [frame - 1, frame, frame + 1].filter((at) => at < frames).flatMap((at) => outlines.map((part) => posed(part, poseOf, at)));
}

// A ball has no creases, so it shows the sides of its triangles.
const outlineOf = ({ edges, triangles }) => (edges.length ? edges : triangles.filter((_, n) => n % 3 < 2));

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

function nearest(parts, focus) {
  if (sum(parts, (part) => part.triangles.length / 3) <= MOST_SCENERY_TRIANGLES) return parts;
  const middle = middleOf(focus);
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
