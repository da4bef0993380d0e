// A control's value over time. These are SVG, and need no WebGL.

const MARKS = {
  pressed: { color: "#b93c00", dash: "dash" },
  released: { color: "#007a5a", dash: "dash" },
  target: { color: "#1c2430", dash: "dot" },
  limit: { color: "#1c2430", dash: "dash" },
  position: { color: "#5b2ca0", dash: "dot" },
  detent: { color: "#8a68bd" },
};
const PLOT_MARGIN = { l: 42, r: 62, t: 24, b: 24 };
const LABEL_SPACING = 0.1; // of the plot's height

async function drawPlot(element, film, curve) {
  const [times, readings] = await Promise.all([readFloats(film.times), readFloats(curve.readings)]);
  const [first, second, held, pressed] = [0, 1, 2, 3].map((n) => readings.subarray(n * times.length, (n + 1) * times.length));
  const duration = times.at(-1) || 1;
  const pad = (curve.span[1] - curve.span[0]) * 0.07 || 1;
  const range = [curve.span[0] - pad, curve.span[1] + pad];
  const marks = curve.marks.filter((mark) => mark.at >= range[0] && mark.at <= range[1]);
  const line = (name, y, style) => ({ name, x: times, y, mode: "lines", line: { width: 2, ...style }, hovertemplate: "%{y:.3~f}" });
  const traces = [line(curve.kind === "stick" ? "x" : "value", first, { color: "#0072b2" })];
  traces[0].showlegend = curve.kind === "stick";
  if (curve.kind === "stick") traces.push(line("y", second, { color: "#e69f00", dash: "3px,2px" }));
  if (pressed.includes(1)) {
    const values = Array.from(first, (value, n) => (pressed[n] ? value : null));
    traces.push({ ...line("pressed", values, { color: "#b93c00", width: 4 }), hoverinfo: "skip", hovertemplate: "" });
  }
  const key = (name, color) => ({ name, x: [null], y: [null], mode: "markers", marker: { symbol: "square", size: 11, color } });
  if (held.includes(1)) traces.push(key("in hand", "#dfe3e9"));
  if (marks.some((mark) => mark.capture)) traces.push(key("detent range", "#d6cae8"));

  // Tied to the paper, a mark would lie under the grid, which would hide one at 0, 0.5 or 1.
  const across = (y0, y1) => ({ x0: 0, x1: duration, y0, y1, layer: "between" });
  const band = (mark, reach) => ({ ...across(mark.at - reach, mark.at + reach), type: "rect", fillcolor: "#5b2ca0", opacity: 0.08, line: { width: 0 } });
  const shapes = [
    ...spans(held, times).map(([x0, x1]) => ({ type: "rect", x0, x1, yref: "paper", y0: 0, y1: 1, fillcolor: "#e9ecf0", line: { width: 0 }, layer: "below" })),
    ...marks.filter((mark) => mark.capture).flatMap((mark) => [band(mark, mark.release), band(mark, mark.capture)]),
    ...marks.map((mark) => ({ ...across(mark.at, mark.at), type: "line", line: { width: 1, ...MARKS[mark.kind] } })),
  ];
  const axis = { fixedrange: true, gridcolor: "#f0f2f5", zeroline: false };
  await Plotly.react(
    element,
    traces,
    {
      width: element.offsetWidth,
      height: element.offsetHeight,
      margin: { ...PLOT_MARGIN, autoexpand: false },
      font: { family: "system-ui, sans-serif", size: 11, color: "#596475" },
      xaxis: { ...axis, range: [0, duration], ticksuffix: " s", hoverformat: ".2f", nticks: 7 },
      yaxis: { ...axis, range, nticks: 5, ticksuffix: curve.kind === "angle" ? "°" : "" },
      showlegend: true,
      legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", itemclick: false, itemdoubleclick: false, bgcolor: "#0000", font: { size: 10 } },
      hovermode: "x",
      shapes,
      annotations: labelsOf(marks, range),
    },
    { displayModeBar: false, showTips: false },
  );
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

function labelsOf(marks, [low, high]) {
  const labels = [];
  for (const { kind, at } of marks) {
    if (!labels.some((label) => label.text === kind || Math.abs(label.y - at) < LABEL_SPACING * (high - low))) {
      labels.push({ text: kind, xref: "paper", x: 1, xanchor: "left", y: at, showarrow: false, font: { color: MARKS[kind].color } });
    }
  }
  return labels;
}
