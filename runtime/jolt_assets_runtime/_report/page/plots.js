// A control's value over time. These are SVG, and need no WebGL.

const FAULT_COLOR = "#d11a00";
const MARKS = {
  expected: { color: FAULT_COLOR, dash: "dot" },
  pressed: { color: "#b93c00", dash: "dash" },
  released: { color: "#007a5a", dash: "dash" },
  target: { color: "#1c2430", dash: "dot" },
  limit: { color: "#1c2430", dash: "dash" },
  position: { color: "#5b2ca0", dash: "dot" },
  detent: { color: "#7650b0" },
};
const PLOT_MARGIN = { l: 44, r: 96, t: 24, b: 24 }; // px; the style of a plot's cursor has them too
const PLOT_LEGEND = {
  orientation: "h",
  xref: "container",
  x: 0,
  y: 1,
  yanchor: "bottom",
  itemclick: false,
  itemdoubleclick: false,
  bgcolor: "#0000",
  font: { size: 10 },
};
const LABEL_HEIGHT = 13; // px
const MOST_NOTCHES = 6; // detents or positions; more would run together, so they become ticks at the edge

const secondsText = (seconds) => `${Number(seconds.toFixed(2))} s`;

// The plots of the file on show. Each is drawn when it scrolls into sight, and again when its size changes.
class Plots {
  constructor() {
    this.elements = [];
    this.sizes = new ResizeObserver((entries) => entries.forEach(({ target }) => this.draw(target)));
    this.sightings = new IntersectionObserver(
      (entries) => entries.forEach(({ target, isIntersecting }) => isIntersecting && this.sizes.observe(target)),
      { rootMargin: "200px" },
    );
  }

  open(section, scene) {
    this.sizes.disconnect();
    this.sightings.disconnect();
    for (const element of this.elements) Plotly.purge(element);
    this.elements = [...(section?.querySelectorAll("[data-plot]") ?? [])];
    this.scene = scene;
    for (const element of this.elements) this.sightings.observe(element);
  }

  // A finding's plot marks its own fault, and a scenario's every fault of its control.
  async draw(element) {
    const scene = await this.scene;
    if (!this.elements.includes(element)) return;
    const [film, number] = element.dataset.plot.split(" ").map(Number);
    const finding = element.closest(".finding")?.dataset.finding;
    const isPlotted = (blame) => blame.film === film && blame.curve === number;
    const blames = finding ? [scene.blames[finding]] : Object.values(scene.blames).filter(isPlotted);
    const curve = scene.films[film].curves[number];
    const [times, readings] = await Promise.all([scene.films[film].times, curve.readings].map(readFloats));
    if (!element.offsetWidth) return;
    // Anew, since an update would leave the old marks in place.
    Plotly.newPlot(element, ...plotOf(element, curve, times, readings, blames), { displayModeBar: false, showTips: false });
  }
}

// Returns plotly's traces and layout.
function plotOf({ offsetWidth: width, offsetHeight: height }, curve, times, readings, blames) {
  const [x, y, held, pressed] = [0, 1, 2, 3].map((n) => readings.subarray(n * times.length, (n + 1) * times.length));
  const expected = [...new Set(blames.flatMap((blame) => blame.expected))];
  const [low, high] = [Math.min, Math.max].map((pick) => pick(...curve.span, ...expected));
  const pad = (high - low) * 0.07 || 1;
  const range = [low - pad, high + pad];
  const all = [...expected.map((at) => ({ kind: "expected", at })), ...curve.marks].filter(({ at }) => at === clamp(at, ...range));
  const notches = all.filter(({ kind }) => kind === "detent" || kind === "position");
  const ticks = notches.length > MOST_NOTCHES ? notches : [];
  const backdrop = {
    duration: times.at(-1) || 1,
    holds: spans(held, times),
    marks: all.filter((mark) => !ticks.includes(mark)),
    ticks,
    moments: [...new Set(blames.map((blame) => blame.seconds))],
  };
  const unit = curve.kind === "angle" ? "°" : "";
  const axis = { fixedrange: true, gridcolor: "#f0f2f5", zeroline: false };
  const layout = {
    width,
    height,
    margin: { ...PLOT_MARGIN, autoexpand: false },
    font: { family: "system-ui, sans-serif", size: 11, color: "#596475" },
    xaxis: { ...axis, range: [0, backdrop.duration], ticksuffix: " s", hoverformat: ".2f", nticks: 5, tickangle: 0 },
    yaxis: { ...axis, range, nticks: 5, ticksuffix: unit },
    showlegend: true,
    legend: { ...PLOT_LEGEND },
    hovermode: "x",
    shapes: shapesOf(backdrop),
    annotations: labelsOf(backdrop.marks, range, height - PLOT_MARGIN.t - PLOT_MARGIN.b, unit),
  };
  return [[...linesOf(times, x, curve.kind === "stick" && y, pressed), ...keysOf(backdrop)], layout];
}

// Only a joystick has a `y`.
function linesOf(times, x, y, pressed) {
  const line = (name, values, style) => ({ name, x: times, y: values, mode: "lines", line: { width: 2, ...style }, hovertemplate: "%{y:.3~f}" });
  const lines = [{ ...line(y ? "x" : "value", x, { color: "#0072b2" }), showlegend: Boolean(y) }];
  if (y) lines.push(line("y", y, { color: "#e69f00", dash: "3px,2px" }));
  if (pressed.includes(1)) {
    const values = Array.from(x, (value, n) => (pressed[n] ? value : null));
    lines.push({ ...line("pressed", values, { color: MARKS.pressed.color, width: 4 }), hoverinfo: "skip", hovertemplate: "" });
  }
  return lines;
}

// Empty traces, which give the shapes their entries in the legend.
function keysOf({ holds, marks, ticks, moments }) {
  const key = (name, marker) => ({ name, x: [null], y: [null], mode: "markers", marker: { symbol: "square", size: 11, ...marker } });
  const stroke = (symbol, width, color) => ({ symbol, line: { width, color } });
  return [
    holds.length && key("in hand", { color: "#dfe3e9" }),
    marks.some((mark) => mark.capture) && key("detent range", { color: "#d6cae8" }),
    ticks.length && key(`${ticks[0].kind}s`, stroke("line-ew", 1, MARKS[ticks[0].kind].color)),
    moments.length && key(moments.length > 1 ? "faults" : `fault at ${secondsText(moments[0])}`, stroke("line-ns", 2, FAULT_COLOR)),
  ].filter(Boolean);
}

function shapesOf({ duration, holds, marks, ticks, moments }) {
  // Tied to the paper, a mark would lie under the grid, which would hide one at 0, 0.5 or 1.
  const across = (y0, y1) => ({ x0: 0, x1: duration, y0, y1, layer: "between" });
  const upright = (x0, x1) => ({ x0, x1, yref: "paper", y0: 0, y1: 1 });
  const atTheEdge = (at) => ({ xref: "paper", x0: 0.97, x1: 1, y0: at, y1: at });
  const area = (fillcolor, opacity) => ({ type: "rect", fillcolor, opacity, line: { width: 0 } });
  const rule = (name, style) => ({ name, type: "line", line: { width: 1, ...style } });
  const band = ({ at }, reach) => ({ ...across(at - reach, at + reach), ...area("#5b2ca0", 0.08) });
  return [
    ...holds.map((span) => ({ ...upright(...span), ...area("#e9ecf0", 1), layer: "below" })),
    ...marks.filter((mark) => mark.capture).flatMap((mark) => [band(mark, mark.release), band(mark, mark.capture)]),
    ...marks.map(({ kind, at }) => ({ ...across(at, at), ...rule(kind, MARKS[kind]) })),
    ...ticks.map(({ kind, at }) => ({ ...atTheEdge(at), ...rule("tick", { color: MARKS[kind].color }) })),
    ...moments.map((seconds) => ({ ...upright(seconds, seconds), ...rule("fault", { width: 3, color: FAULT_COLOR }) })),
  ];
}

function spans(flags, times) {
  const found = [];
  flags.forEach((flag, n) => {
    if (flag !== 1) return;
    if (flags[n - 1] !== 1) found.push([times[n]]);
    found.at(-1)[1] = times[n + 1] ?? times[n];
  });
  return found;
}

// Gives each mark its name and value in the margin. Labels that would overlap are pushed apart, and keep their order.
function labelsOf(marks, [low, high], height, unit) {
  const sorted = [...marks].sort((one, other) => one.at - other.at);
  const wanted = sorted.map(({ at }) => ((at - low) / (high - low)) * height);
  const places = [...wanted];
  for (let n = 1; n < places.length; n++) places[n] = Math.max(places[n], places[n - 1] + LABEL_HEIGHT);
  for (let n = places.length - 1; n >= 0; n--) places[n] = Math.min(places[n], (places[n + 1] ?? height + LABEL_HEIGHT) - LABEL_HEIGHT);
  return sorted.map(({ kind, at }, n) => ({
    text: `${kind} ${Number(at.toPrecision(4))}${unit}`,
    xref: "paper",
    x: 1,
    xanchor: "left",
    y: at,
    yshift: places[n] - wanted[n],
    showarrow: false,
    font: { color: MARKS[kind].color },
  }));
}
