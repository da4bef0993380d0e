// The camera of the 3D view, and the mouse and keys that steer it.
// Plotly's own controls go by the time between events, so on a slow machine they jump.

const NEAREST = 0.02; // in plotly's units, in which the longest axis is 1; it clips what is nearer than 0.01
const FARTHEST = 50;
const STEEPEST = 1.57; // rad, just short of straight down
const FIELD_OF_VIEW = Math.PI / 4; // from the bottom to the top; plotly fixes it
const KEY_STEP = Math.PI / 12;
const NOTCH = 1.17; // by which a key, or a notch of the wheel, changes the distance
const PIXELS_PER_NOTCH = 100;

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const xyz = ([x, y, z]) => ({ x, y, z });

class Orbit {
  constructor(element, onMove) {
    Object.assign(this, { element, center: [0, 0, 0], turn: 0, rise: 0, distance: 1 });
    const steer = (name, handle) => {
      const listener = (event) => {
        if (!handle.call(this, event)) return;
        event.preventDefault();
        onMove();
      };
      element.addEventListener(name, listener, { capture: true, passive: false });
    };
    steer("keydown", this.onKey);
    steer("wheel", this.onWheel);
    steer("pointermove", this.onDrag);
    element.addEventListener("contextmenu", (event) => event.preventDefault());
    element.addEventListener("pointerdown", (event) => {
      if (!event.isPrimary) return;
      element.setPointerCapture(event.pointerId);
      this.grip = event;
    });
  }

  // As plotly takes it.
  get camera() {
    const { center, turn, rise, distance } = this;
    const way = [Math.cos(rise) * Math.cos(turn), Math.cos(rise) * Math.sin(turn), Math.sin(rise)];
    return { center: xyz(center), eye: xyz(center.map((value, axis) => value + way[axis] * distance)), up: xyz([0, 0, 1]) };
  }

  // Looks from a direction.
  face([x, y, z]) {
    this.turn = Math.atan2(y, x);
    this.rise = clamp(Math.atan2(z, Math.hypot(x, y)), -STEEPEST, STEEPEST);
  }

  // Moves so that a ball fills the view.
  frame(center, radius) {
    const narrowness = Math.max(this.element.offsetHeight / this.element.offsetWidth, 1) || 1;
    this.center = center;
    this.distance = Math.max((1.05 * radius * narrowness) / Math.sin(FIELD_OF_VIEW / 2), 2 * NEAREST);
  }

  // This and the others below return whether the camera has moved.
  swing(turn, rise) {
    this.turn += turn;
    this.rise = clamp(this.rise + rise, -STEEPEST, STEEPEST);
    return true;
  }

  zoom(notches) {
    this.distance = clamp(this.distance * NOTCH ** notches, NEAREST, FARTHEST);
    return true;
  }

  // By shares of the view's height.
  pan(right, up) {
    const [cos, sin] = [Math.cos(this.turn), Math.sin(this.turn)];
    const back = up * Math.sin(this.rise);
    const way = [-right * sin - back * cos, right * cos - back * sin, up * Math.cos(this.rise)];
    const height = 2 * this.distance * Math.tan(FIELD_OF_VIEW / 2);
    this.center = this.center.map((value, axis) => value + way[axis] * height);
    return true;
  }

  onKey({ key, shiftKey, ctrlKey, metaKey, altKey }) {
    if (ctrlKey || metaKey || altKey) return false;
    const notches = { "+": -1, "=": -1, "-": 1 }[key];
    if (notches) return this.zoom(notches);
    const [right, up] = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[key] ?? [];
    if (right === undefined) return false;
    return shiftKey ? this.pan(right / 10, up / 10) : this.swing(right * KEY_STEP, up * KEY_STEP);
  }

  // A notch is 100 or 120 pixels, or 3 lines, and a busy browser adds up several in one event.
  onWheel({ deltaY, deltaMode }) {
    return this.zoom(clamp(deltaY / [PIXELS_PER_NOTCH, 3, 1][deltaMode], -3, 3));
  }

  onDrag(event) {
    if (!event.isPrimary || !this.element.hasPointerCapture(event.pointerId)) return false;
    const [right, down] = ["clientX", "clientY"].map((name) => (event[name] - this.grip[name]) / this.element.offsetHeight);
    this.grip = event;
    const pans = event.buttons === 2 || event.shiftKey || event.ctrlKey;
    return pans ? this.pan(-right, down) : this.swing(-right * Math.PI, down * Math.PI);
  }
}
