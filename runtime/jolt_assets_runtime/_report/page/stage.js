// The 3D view. There is one, which moves from file to file, since a browser allows only a few WebGL contexts.

const LOOKS = { fit: [0.5, -0.74, 0.45], front: [0, -1, 0.001], side: [1, 0, 0.001], top: [0, -0.001, 1] };
const DISTANCE_PER_RADIUS = 2.75; // plotly's field of view is 45°
const NEAREST = 0.04; // in plotly's units, in which the longest axis is 1; it clips what is nearer than 0.01
const FLATTEST = 0.08; // of the longest axis
const STEERING_PAUSE = 300; // ms
const ORBIT_STEP = Math.PI / 12;

const xyz = ([x, y, z]) => ({ x, y, z });
const triple = ({ x, y, z }) => [x, y, z];

class Stage {
  constructor() {
    this.element = byId("stage");
    this.hiddenRoles = new Set();
    this.xRay = false;
    this.works = Stage.hasWebGl();
    if (!this.works) Stage.complain("This browser has no WebGL, so it can't show the 3D view.");
    for (const button of document.querySelectorAll("[data-look]")) {
      button.addEventListener("click", () => this.look(LOOKS[button.dataset.look]));
    }
    byId("x-ray").addEventListener("click", ({ target }) => {
      target.setAttribute("aria-pressed", (this.xRay = !this.xRay));
      this.draw();
    });
    this.element.addEventListener("keydown", (event) => this.onKey(event));
    this.element.addEventListener("pointerleave", () => (byId("tip").hidden = true));
    // A redraw would undo the camera's move, so a replay waits for it.
    this.steeredUntil = 0;
    const steer = (span) => () => (this.steeredUntil = performance.now() + span);
    this.element.addEventListener("pointerdown", steer(Infinity), true);
    this.element.addEventListener("wheel", steer(STEERING_PAUSE), { capture: true, passive: true });
    for (const name of ["pointerup", "pointercancel"]) {
      addEventListener(name, () => this.isSteered && steer(STEERING_PAUSE)(), true);
    }
    new ResizeObserver(() => this.element.data && this.element.offsetWidth && this.draw()).observe(this.element);
  }

  get isSteered() {
    return performance.now() < this.steeredUntil;
  }

  static hasWebGl() {
    const context = document.createElement("canvas").getContext("webgl");
    context?.getExtension("WEBGL_lose_context")?.loseContext();
    return Boolean(context);
  }

  static complain(text) {
    byId("trouble").textContent = text;
    byId("trouble").hidden = false;
  }

  // `box` is what the axes must hold, and `focus` what the camera looks at.
  show(parts, box, focus, keepDirection) {
    if (!this.works) return;
    const direction = keepDirection && this.ranges ? this.offset() : LOOKS.fit;
    const longest = Math.max(...box[0].map((low, axis) => box[1][axis] - low), 1e-4 * Math.max(...box.flat().map(Math.abs))) || 1;
    this.ranges = box[0].map((low, axis) => {
      const half = Math.max(box[1][axis] - low, FLATTEST * longest) / 2 + 0.02 * longest;
      return [-half, half].map((side) => (low + box[1][axis]) / 2 + side);
    });
    this.unit = Math.max(...this.ranges.map(([low, high]) => high - low));
    this.parts = parts;
    this.focus = focus;
    this.cache = new Map();
    this.writeLegend();
    return this.look(direction);
  }

  move(liveParts) {
    if (!this.works) return;
    this.parts = [...this.parts.filter((part) => !part.isLive), ...liveParts];
    return this.draw();
  }

  look(direction) {
    const [low, high] = this.focus;
    const center = this.ranges.map(([least, most], axis) => (low[axis] + high[axis] - least - most) / 2 / this.unit);
    const radius = Math.hypot(...low.map((value, axis) => high[axis] - value)) / 2 / this.unit;
    const narrowness = Math.max(this.element.offsetHeight / this.element.offsetWidth, 1) || 1;
    const scale = Math.max(radius * DISTANCE_PER_RADIUS * narrowness, NEAREST) / Math.hypot(...direction);
    return this.aim(center, direction.map((value) => value * scale));
  }

  aim(center, offset) {
    return this.draw({ center: xyz(center), eye: xyz(center.map((value, axis) => value + offset[axis])), up: xyz([0, 0, 1]) });
  }

  // Plotly writes the camera into the layout only when a drag ends inside the view.
  get camera() {
    return this.element._fullLayout?.scene?._scene?.getCamera?.() ?? this.element.layout.scene.camera;
  }

  offset() {
    const { eye, center } = this.camera;
    return triple(eye).map((value, axis) => value - triple(center)[axis]);
  }

  onKey(event) {
    if (!this.element.data || event.ctrlKey || event.metaKey || event.altKey) return;
    const [x, y, z] = this.offset();
    let [turn, rise, distance] = [Math.atan2(y, x), Math.atan2(z, Math.hypot(x, y)), Math.hypot(x, y, z)];
    if (event.key === "ArrowLeft") turn -= ORBIT_STEP;
    else if (event.key === "ArrowRight") turn += ORBIT_STEP;
    else if (event.key === "ArrowUp") rise = Math.min(rise + ORBIT_STEP, 1.56);
    else if (event.key === "ArrowDown") rise = Math.max(rise - ORBIT_STEP, -1.56);
    else if (event.key === "+" || event.key === "=") distance = Math.max(distance / 1.25, NEAREST / 2);
    else if (event.key === "-") distance *= 1.25;
    else if (event.key === "0") return this.look(LOOKS.fit);
    else return;
    event.preventDefault();
    const way = [Math.cos(rise) * Math.cos(turn), Math.cos(rise) * Math.sin(turn), Math.sin(rise)];
    this.aim(triple(this.camera.center), way.map((value) => value * distance));
  }

  async draw(camera = this.camera) {
    const groups = groupsOf(this.parts.filter((part) => !this.hiddenRoles.has(part.role) && !part.isGone));
    const traces = groups.flatMap((parts) => {
      if (parts[0].isLive) return tracesOf(parts, this.xRay);
      const key = `${parts[0].role} ${this.xRay}`; // the same arrays tell plotly that nothing has changed
      if (!this.cache.has(key)) this.cache.set(key, tracesOf(parts, this.xRay));
      return this.cache.get(key);
    });
    this.owners = traces.map((trace) => trace.owners);
    const data = traces.map(({ owners, ...trace }) => trace);
    const isNew = !this.element.data;
    // Without any 3D trace plotly would drop the scene, and its WebGL context with it.
    await Plotly.react(this.element, data.length ? data : [{ type: "scatter3d", x: [], y: [], z: [] }], this.layout(camera), {
      displayModeBar: false,
      showTips: false,
    });
    if (isNew) {
      // Each redraw would set the drag mode again, which makes the camera ignore the mouse for half a second.
      Object.assign(this.element._fullLayout?.scene?._scene ?? {}, { updateFx() {} });
      this.element.on("plotly_hover", ({ points: [point] }) => this.tell(this.owners[point.curveNumber]?.[point.pointNumber]));
      this.element.on("plotly_unhover", () => this.tell());
    }
  }

  tell(part) {
    byId("tip").hidden = !part?.label;
    byId("tip").textContent = part?.label ?? "";
  }

  layout(camera) {
    const axis = (name, n) => ({
      title: { text: `${name} (m)` },
      range: [...this.ranges[n]],
      nticks: Math.max(Math.round((9 * (this.ranges[n][1] - this.ranges[n][0])) / this.unit), 2),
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
        aspectratio: xyz(this.ranges.map(([low, high]) => (high - low) / this.unit)),
        dragmode: "turntable",
        camera,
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
