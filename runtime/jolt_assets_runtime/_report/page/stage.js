// The 3D view. There is one, which moves from file to file, since a browser allows only a few WebGL contexts.

const LOOKS = { fit: [0.5, -0.74, 0.45], front: [0, -1, 0], side: [1, 0, 0], top: [0, -0.001, 1] };
const FLATTEST = 0.08; // of the longest axis
const WIDEST_SURROUNDINGS = 30; // times the focus; with more on its axes, plotly can't come close enough

class Stage {
  constructor() {
    this.element = byId("stage");
    this.orbit = new Orbit(this.element, () => this.aim());
    this.hiddenRoles = new Set();
    this.xRay = false;
    this.works = Stage.hasWebGl();
    if (!this.works) Stage.complain("This browser has no WebGL, so it can't show the 3D view.");
    document.body.classList.toggle("flat", !this.works);
    for (const button of document.querySelectorAll("[data-look]")) {
      button.addEventListener("click", () => this.look(LOOKS[button.dataset.look]));
    }
    byId("x-ray").addEventListener("click", ({ target }) => {
      target.setAttribute("aria-pressed", (this.xRay = !this.xRay));
      this.draw();
    });
    this.element.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => key === "0" && !ctrlKey && !metaKey && this.look(LOOKS.fit));
    this.element.addEventListener("pointerleave", () => this.tell());
    new ResizeObserver(() => this.element.offsetWidth && this.draw()).observe(this.element);
  }

  static hasWebGl() {
    const context = document.createElement("canvas").getContext("webgl");
    context?.getExtension("WEBGL_lose_context")?.loseContext();
    return Boolean(context);
  }

  static complain(text) {
    byId("trouble").textContent = text;
    byId("trouble").hidden = !text;
  }

  // Forgets what was chosen for another file.
  reset() {
    this.hiddenRoles.clear();
    this.orbit.face(LOOKS.fit);
  }

  // Returns the box that the axes get, of all there is to show, if the camera is to look at `focus`.
  static room(whole, focus) {
    return overlapOf(whole, widened(focus, 1, WIDEST_SURROUNDINGS * sizeOf(focus) || Infinity));
  }

  // `box` is what the axes hold, and `focus` what the camera looks at.
  show(parts, box, focus) {
    if (!this.works) return;
    const longest = Math.max(sizeOf(box), 1e-4 * Math.max(...box.flat().map(Math.abs))) || 1;
    this.box = widened(box, 1.04, FLATTEST * longest);
    this.parts = parts;
    this.focus = focus;
    this.cache = new Map();
    this.tell();
    for (const role of ["fault", "obstacle"]) this.hiddenRoles.delete(role); // they are another finding's now
    this.writeLegend();
    this.frame();
    return this.draw();
  }

  move(liveParts) {
    if (!this.works) return;
    this.parts = [...this.parts.filter((part) => !part.isLive), ...liveParts];
    return this.draw();
  }

  look(direction) {
    if (!this.parts) return;
    this.orbit.face(direction);
    this.frame();
    this.aim();
  }

  frame() {
    const unit = sizeOf(this.box);
    const center = middleOf(this.focus).map((value, axis) => (value - middleOf(this.box)[axis]) / unit);
    this.orbit.frame(center, Math.hypot(...sidesOf(this.focus)) / 2 / unit);
  }

  aim() {
    if (this.element.data) Plotly.relayout(this.element, { "scene.camera": this.orbit.camera });
  }

  async draw() {
    if (!this.parts) return;
    const shown = this.parts.filter((part) => !this.hiddenRoles.has(part.role));
    Stage.complain(shown.length ? "" : "Everything is hidden. Tick an entry of the legend below.");
    const traces = [...groupsOf(shown.filter((part) => !part.isGone))].flatMap(([look, parts]) => {
      if (parts[0].isLive) return tracesOf(parts, this.xRay);
      const key = `${look} ${this.xRay}`; // the same arrays tell plotly that nothing has changed
      if (!this.cache.has(key)) this.cache.set(key, tracesOf(parts, this.xRay));
      return this.cache.get(key);
    });
    this.owners = traces.map((trace) => trace.owners);
    const data = traces.map(({ owners, ...trace }) => trace);
    const isNew = !this.element.data;
    // Without any 3D trace plotly would drop the scene, and its WebGL context with it.
    await Plotly.react(this.element, data.length ? data : [{ type: "scatter3d", x: [], y: [], z: [] }], this.layout(), {
      displayModeBar: false,
      showTips: false,
      scrollZoom: false,
    });
    if (isNew) {
      this.element.on("plotly_hover", ({ points: [point] }) => this.tell(this.owners[point.curveNumber]?.[point.pointNumber]));
      this.element.on("plotly_unhover", () => this.tell());
    }
  }

  // Plotly goes on reporting what lies where the pointer last was, even after it has left.
  tell(part) {
    byId("tip").hidden = !part?.label || !this.element.matches(":hover");
    byId("tip").textContent = part?.label ?? "";
  }

  layout() {
    const shares = sidesOf(this.box).map((side) => side / sizeOf(this.box));
    const axis = (name, n) => ({
      title: { text: `${name} (m)` },
      range: this.box.map((corner) => corner[n]),
      nticks: Math.max(Math.round(9 * shares[n]), 2),
      exponentformat: "none",
      tickfont: { size: 10 },
      color: "#596475",
      gridcolor: "#e6e9ee",
      zerolinecolor: "#c3c9d2",
      showspikes: false,
    });
    return {
      width: this.element.offsetWidth,
      height: this.element.offsetHeight,
      margin: { l: 0, r: 0, t: 0, b: 0 },
      font: { family: "system-ui, sans-serif", size: 10 },
      scene: {
        xaxis: axis("X", 0),
        yaxis: axis("Y", 1),
        zaxis: axis("Z", 2),
        aspectmode: "manual",
        aspectratio: xyz(shares),
        dragmode: false,
        camera: this.orbit.camera,
      },
    };
  }

  writeLegend() {
    const present = new Set(this.parts.map((part) => part.role));
    const entries = Object.entries(ROLES).filter(([role]) => present.has(role));
    byId("legend").replaceChildren(
      ...entries.map(([role, look]) => {
        const [label, box, sign] = ["label", "input", "i"].map((name) => document.createElement(name));
        Object.assign(box, { type: "checkbox", checked: !this.hiddenRoles.has(role) });
        box.addEventListener("change", () => {
          this.hiddenRoles[box.checked ? "delete" : "add"](role);
          this.draw();
        });
        sign.textContent = look.sign ?? "■";
        sign.style.color = look.color ?? look.line;
        sign.ariaHidden = "true";
        label.append(box, sign, look.name);
        return label;
      }),
    );
  }
}
