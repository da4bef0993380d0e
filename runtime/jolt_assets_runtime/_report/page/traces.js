// From parts to plotly's traces. No name of a user's is ever given to plotly, which would read markup in it.

// Mostly from Okabe and Ito's palette, whose colours stay apart for colour-blind eyes.
const ROLES = {
  static: { name: "Static", color: "#c3c8d0", line: "#5d6570", opacity: 1 },
  kinematic: { name: "Kinematic", color: "#009e73", line: "#00553e", opacity: 1 },
  dynamic: { name: "Dynamic", color: "#e69f00", line: "#7a5400", opacity: 0.7 },
  sensor: { name: "Sensor", color: "#cc79a7", line: "#a8457f", opacity: 0.2 },
  control: { name: "Control", color: "#56b4e9", line: "#1a5f88", opacity: 1 },
  travel: { name: "Axis, travel, detents", sign: "↷", line: "#003f7d", width: 3, size: 2.5 },
  ends: { name: "End poses", sign: "□", line: "#5b93bd", width: 1.5 },
  center: { name: "Centre of mass", sign: "◆", line: "#000000", size: 5, symbol: "diamond" },
  joint: { name: "Joint", sign: "●", line: "#5b2ca0", width: 5, size: 5 },
  belt: { name: "Belt direction", sign: "»", line: "#111111", width: 7 },
  missing: { name: "Too broken to draw", sign: "●", line: "#b93c00", size: 9 },
  source: { name: "Source model", color: "#785ef0", line: "#785ef0", opacity: 0.2, width: 1.5, size: 2 },
  wall: { name: "Invisible wall", sign: "●", line: "#d55e00", size: 2.5 },
  bare: { name: "Missing collision", sign: "■", line: "#0072b2", size: 2.5, symbol: "square" },
  prop: { name: "Test body", color: "#f0e442", line: "#756e00", opacity: 1 },
  double: { name: "Copy of a control", color: "#56b4e9", line: "#1a5f88", opacity: 1 },
  floor: { name: "Test floor", color: "#8fa3b8", line: "#5d7186", opacity: 0.3 },
  trail: { name: "Path", sign: "∿", line: "#7a5400", width: 2 },
  fault: { name: "At fault", color: "#e8380d", line: "#8f1d00", opacity: 1, width: 4, size: 5 },
  obstacle: { name: "What it meets", color: "#ff7a70", line: "#38000a", opacity: 0.3, width: 2.5 }, // dark lines show through red
  place: { name: "Where", sign: "○", line: "#000000", width: 4 },
  ghost: { name: "Just before and after", sign: "□", line: "#8f1d00", width: 1.5 },
  support: { name: "Base and plumb line", sign: "⊥", line: "#003f7d", width: 6, size: 4 },
  ray: { name: "Ray", sign: "→", line: "#000000", width: 4 },
  faded: { name: "The rest", color: "#9aa3af", line: "#a9b0ba", opacity: 0.13, width: 1.5, size: 3 },
};
const X_RAY_OPACITY = 0.25;
const SHEER_OPACITY = 0.5; // of a solid at fault that has something to see inside
const CLOUD = 300; // dots; so many are drawn small, or they would merge
const CLOUD_DOT = 2;
// Light alone shows little of a gentle landscape, so its low ground is darker.
const LANDSCAPE_TRIANGLES = 400;
const RELIEF = { colorscale: [[0, "#868e9a"], [1, "#e2e5ea"]], showscale: false };
const LIGHTING = { ambient: 0.52, diffuse: 0.56, specular: 0.05, fresnel: 0, facenormalsepsilon: 0, vertexnormalsepsilon: 0 };

const sum = (parts, count) => parts.reduce((total, part) => total + count(part), 0);

// Parts that share a look share their traces. `isLive` ones get their own, which a replay alone redraws.
function groupsOf(parts) {
  const groups = new Map();
  for (const part of parts) {
    const key = `${part.role} ${Boolean(part.isLive)} ${Boolean(part.isSheer)}`;
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(part);
  }
  return groups;
}

function tracesOf(parts, xRay) {
  const look = ROLES[parts[0].role];
  const common = { hoverinfo: "none", showlegend: false, meta: parts[0].role };
  const traces = [];
  if (parts.some((part) => part.triangles.length)) {
    const throughIt = parts[0].role === "fault" ? SHEER_OPACITY : X_RAY_OPACITY;
    const opacity = xRay || parts[0].isSheer ? Math.min(look.opacity, throughIt) : look.opacity;
    const style = { color: look.color, opacity, flatshading: true, lighting: LIGHTING, lightposition: { x: 7e4, y: 7e4, z: 7e4 } };
    const mesh = meshOf(parts);
    const relief = parts[0].role === "static" && parts.some((part) => part.triangles.length > 3 * LANDSCAPE_TRIANGLES);
    traces.push({ ...common, type: "mesh3d", ...style, ...mesh, ...(relief && { ...RELIEF, intensity: mesh.z }) });
  }
  if (parts.some((part) => part.edges.length)) {
    const line = { color: look.line, width: look.width ?? 2 };
    traces.push({ ...common, type: "scatter3d", mode: "lines", line, ...pointsOf(parts, "edges", 2) });
  }
  if (parts.some((part) => part.dots.length)) {
    const isCloud = sum(parts, (part) => part.dots.length) > CLOUD;
    const marker = { color: look.line, size: Math.min(look.size ?? 3, isCloud ? CLOUD_DOT : Infinity), symbol: look.symbol ?? "circle", opacity: 1 };
    traces.push({ ...common, type: "scatter3d", mode: "markers", marker, ...pointsOf(parts, "dots", 1) });
  }
  return traces;
}

// `owners` gives the part of each point, for the hover text.
function meshOf(parts) {
  const [x, y, z] = [0, 1, 2].map(() => new Float32Array(sum(parts, (part) => part.vertices.length / 3)));
  const [i, j, k] = [0, 1, 2].map(() => new Int32Array(sum(parts, (part) => part.triangles.length / 3)));
  const owners = new Array(x.length);
  let vertex = 0;
  let face = 0;
  for (const part of parts) {
    const { vertices, triangles } = part;
    for (let n = 0; n < triangles.length; n += 3, face++) {
      i[face] = vertex + triangles[n];
      j[face] = vertex + triangles[n + 1];
      k[face] = vertex + triangles[n + 2];
    }
    for (let n = 0; n < vertices.length; n += 3, vertex++) {
      x[vertex] = vertices[n];
      y[vertex] = vertices[n + 1];
      z[vertex] = vertices[n + 2];
      owners[vertex] = part;
    }
  }
  return { x, y, z, i, j, k, owners };
}

function pointsOf(parts, list, run) {
  const points = { x: [], y: [], z: [], owners: [] };
  const add = (part, x, y, z) => (points.x.push(x), points.y.push(y), points.z.push(z), points.owners.push(part));
  for (const part of parts) {
    part[list].forEach((index, n) => {
      add(part, ...part.vertices.subarray(3 * index, 3 * index + 3));
      if (run === 2 && n % 2) add(part, null, null, null); // which lifts the pen
    });
  }
  return points;
}
