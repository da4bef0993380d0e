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
    const blames = finding ? [scene.blames[finding]] : Object.values(scene.blames).filter((one) => one.film === film && one.curve === number);
    const curve = scene.films[film].curves[number];
    const [times, readings] = await Promise.all([scene.films[film].times, curve.readings].map(readFloats));
    if (!element.offsetWidth) return;
    // Anew, since an update would leave the old marks in place.
    Plotly.newPlot(element, ...plotOf(element, curve, times, readings, blames), { displayModeBar: false, showTips: false });
  }
}

// Returns plotly's traces and layout.
function plotOf({ offsetWidth: width, offsetHeight: height }, curve, times, readings, blames) {
  const [first, second, held, pressed] = [0, 1, 2, 3].map((n) => readings.subarray(n * times.length, (n + 1) * times.length));
  const duration = times.at(-1) || 1;
  const unit = curve.kind === "angle" ? "°" : "";
  const expected = [...new Set(blames.flatMap((blame) => blame.expected))];
  const [low, high] = [Math.min, Math.max].map((pick) => pick(...curve.span, ...expected));
  const pad = (high - low) * 0.07 || 1;
  const range = [low - pad, high + pad];
  const inRange = [...expected.map((at) => ({ kind: "expected", at })), ...curve.marks].filter(({ at }) => at >= range[0] && at <= range[1]);
  const notches = inRange.filter(({ kind }) => kind === "detent" || kind === "position");
  const ticks = notches.length > MOST_NOTCHES ? notches : [];
  const marks = inRange.filter((mark) => !ticks.includes(mark));

  const line = (name, y, style) => ({ name, x: times, y, mode: "lines", line: { width: 2, ...style }, hovertemplate: "%{y:.3~f}" });
  const key = (name, marker) => ({ name, x: [null], y: [null], mode: "markers", marker: { symbol: "square", size: 11, ...marker } });
  const traces = [{ ...line(curve.kind === "stick" ? "x" : "value", first, { color: "#0072b2" }), showlegend: curve.kind === "stick" }];
  if (curve.kind === "stick") traces.push(line("y", second, { color: "#e69f00", dash: "3px,2px" }));
  if (pressed.includes(1)) {
    const values = Array.from(first, (value, n) => (pressed[n] ? value : null));
    traces.push({ ...line("pressed", values, { color: "#b93c00", width: 4 }), hoverinfo: "skip", hovertemplate: "" });
  }
  if (held.includes(1)) traces.push(key("in hand", { color: "#dfe3e9" }));
  if (marks.some((mark) => mark.capture)) traces.push(key("detent range", { color: "#d6cae8" }));
  if (ticks.length) traces.push(key(`${ticks[0].kind}s`, { symbol: "line-ew", line: { width: 1, color: MARKS[ticks[0].kind].color } }));

  // Tied to the paper, a mark would lie under the grid, which would hide one at 0, 0.5 or 1.
  const across = (y0, y1) => ({ x0: 0, x1: duration, y0, y1, layer: "between" });
  const upright = (x0, x1) => ({ x0, x1, yref: "paper", y0: 0, y1: 1 });
  const band = (mark, reach) => ({ ...across(mark.at - reach, mark.at + reach), type: "rect", fillcolor: "#5b2ca0", opacity: 0.08, line: { width: 0 } });
  const moments = [...new Set(blames.map((blame) => blame.seconds))];
  const shapes = [
    ...spans(held, times).map((span) => ({ ...upright(...span), type: "rect", fillcolor: "#e9ecf0", line: { width: 0 }, layer: "below" })),
    ...marks.filter((mark) => mark.capture).flatMap((mark) => [band(mark, mark.release), band(mark, mark.capture)]),
    ...marks.map(({ kind, at }) => ({ ...across(at, at), name: kind, type: "line", line: { width: 1, ...MARKS[kind] } })),
    ...ticks.map(({ kind, at }) => ({ name: "tick", type: "line", xref: "paper", x0: 0.97, x1: 1, y0: at, y1: at, line: { width: 1, color: MARKS[kind].color } })),
    ...moments.map((seconds) => ({ ...upright(seconds, seconds), name: "fault", type: "line", line: { width: 3, color: FAULT_COLOR } })),
  ];
  if (moments.length) traces.push(key(`fault at ${secondsText(moments[0])}${moments.length > 1 ? ", …" : ""}`, { symbol: "line-ns", line: { width: 2, color: FAULT_COLOR } }));
  const axis = { fixedrange: true, gridcolor: "#f0f2f5", zeroline: false };
  const layout = {
    width,
    height,
    margin: { ...PLOT_MARGIN, autoexpand: false },
    font: { family: "system-ui, sans-serif", size: 11, color: "#596475" },
    xaxis: { ...axis, range: [0, duration], ticksuffix: " s", hoverformat: ".2f", nticks: 5, tickangle: 0 },
    yaxis: { ...axis, range, nticks: 5, ticksuffix: unit },
    showlegend: true,
    legend: { orientation: "h", xref: "container", x: 0, y: 1, yanchor: "bottom", itemclick: false, itemdoubleclick: false, bgcolor: "#0000", font: { size: 10 } },
    hovermode: "x",
    shapes,
    annotations: labelsOf(marks, range, height - PLOT_MARGIN.t - PLOT_MARGIN.b, unit),
  };
  return [traces, layout];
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
