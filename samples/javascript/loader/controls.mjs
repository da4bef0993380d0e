// A control: a dynamic body on a constraint, whose motor is set anew after each step.

import { addBody } from './bodies.mjs';
import { addConstraint, worldBody } from './constraints.mjs';
import { holdingDetent } from './detents.mjs';
import { extrasOf } from './document.mjs';
import { clamp, compose, distance, inverse, length, rotate, scale, transform } from './math.mjs';

/** A motor nears 0 or 1 without end, and a button's threshold may lie there. */
const AT_THRESHOLD = 1e-4;
/** In metres or radians a second: a control that is slower has arrived. */
const STILL = 1e-4;

export class Control {
  /** @type {string} */
  type;
  /** The moving part, a Jolt body. */
  body;
  /** The Jolt constraint that holds it. */
  constraint;
  /** Whether a button has passed `pressed_threshold`, and is not yet back at `released_threshold`. */
  isPressed = false;
  /** Its record's `extras`, or an empty object. */
  extras;
  /** @type {import('./math.mjs').Pose} The asset's frame for its riders: moved along with it to where it starts. */
  ridersFrame;

  #record;
  #layout;
  #attachment;
  #wake;
  #value;
  #detent = null;
  #driveGoal = null;
  #lastStep = 0;

  /**
   * @param {import('./scope.mjs').Scope} owner Removes the control on closing.
   * @param {import('./instance.mjs').Host} host
   * @param {{record: object, layout: import('./layouts.mjs').Layout, part: object}} plan
   * @param {object | undefined} parent A Jolt body. Without one, it is mounted on the world.
   * @param {import('./math.mjs').Pose} assetFrame
   */
  constructor(owner, host, { record, layout, part }, parent, assetFrame) {
    this.extras = extrasOf(record);
    this.type = record.type;
    this.#record = record;
    this.#layout = layout;
    this.#value = layout.start;
    const frame = compose(assetFrame, record);
    const start = this.#coordinatesOf(layout.start);
    const startPose = layout.mount.poseAt(start);
    this.ridersFrame = compose(compose(frame, startPose), inverse(record));
    this.body = addBody(owner, host, { ...part, ...startPose }, frame);
    if (parent && !parent.IsStatic()) moveWith(host, this.body, parent);

    const connect = (kind, onPart, onParent, configure) => {
      const a = inWorld(this.body, compose(frame, startPose), onPart);
      const b = inWorld(parent ?? worldBody(host.Jolt), frame, onParent);
      return addConstraint(owner, host, kind, a, b, configure);
    };
    this.#attachment = layout.mount.attach({ Jolt: host.Jolt, start, resistance: record.resistance, connect });
    this.constraint = this.#attachment.constraint;
    this.#wake = () => host.system.GetBodyInterface().ActivateBody(this.body.GetID());
  }

  /** @returns {number | number[]} 0 to 1; [x, y] for a joystick; accumulated degrees for a wheel or crank. */
  get value() {
    return this.#value.length === 1 ? this.#value[0] : [...this.#value];
  }

  /** @returns {number | null} The index of the detent that holds it. */
  get detent() {
    return this.#detent?.index ?? null;
  }

  /** @returns {number | null} The number of a switch's nearest position, from 0. */
  get switchPosition() {
    return this.type === 'switch' ? Math.round(this.#value[0] * (this.#record.positions - 1)) : null;
  }

  /**
   * Pulls the control to a value with its drive, until it is called with null.
   * @param {number | number[] | null} value
   */
  driveTo(value) {
    if (!this.#record.drive) throw new TypeError(`a ${this.type} has no drive`);
    const goal = value === null ? null : [value].flat();
    if (goal && (goal.length !== this.#value.length || !goal.every(Number.isFinite))) {
      throw new TypeError(`${JSON.stringify(value)} is not a value of a ${this.type}`);
    }
    this.#driveGoal = goal && this.#inRange(goal);
    this.#setMotor();
    this.#wake();
  }

  /** Reads the new value, and chooses what holds the control in the next step. */
  afterStep(seconds) {
    const { offset, unit, range } = this.#layout;
    const [before, detentBefore] = [this.#value, this.#detent];
    this.#lastStep = seconds;
    this.#value = this.#inRange(this.#attachment.follow().map((coordinate) => (coordinate - offset) / unit));

    const overruled = this.#driveGoal || this.#record.auto_return;
    this.#detent = overruled ? null : holdingDetent(this.#record, range, this.#value, this.#detent);
    if (this.type === 'button') this.#followButton();

    // A small control's whole travel fits inside what Jolt takes for rest, so it would fall asleep on its way.
    const moving = distance(this.#value, before) * unit > STILL * Math.min(unit, 1) * seconds;
    if (this.#setMotor() && (moving || this.#detent !== detentBefore)) this.body.ResetSleepTimer();
  }

  #followButton() {
    const { pressed_threshold: pressed, released_threshold: released } = this.#record;
    const slack = Math.min(AT_THRESHOLD, (pressed - released) / 4);
    this.isPressed = this.isPressed ? this.value > released + slack : this.value >= pressed - slack;
  }

  /** Returns whether the motor runs. */
  #setMotor() {
    const pull = this.#pull();
    if (pull) this.#attachment.pullTo(this.#coordinatesOf(pull.place), pull.motor, this.#lastStep);
    else this.#attachment.letGo();
    return pull !== null;
  }

  #pull() {
    const { drive: motor, auto_return: returns, target, positions } = this.#record;
    if (this.#driveGoal) return { place: this.#driveGoal, motor };
    if (returns) return { place: [target].flat(), motor };
    if (this.#detent) return this.#detent;
    return this.type === 'switch' ? { place: [this.switchPosition / (positions - 1)], motor } : null;
  }

  #coordinatesOf(value) {
    return value.map((part) => this.#layout.offset + this.#layout.unit * part);
  }

  #inRange(value) {
    return value.length === 1 ? [clamp(value[0], ...this.#layout.range)] : scale(value, 1 / Math.max(length(value), 1));
  }
}

/** Otherwise a control on a moving parent would start with a jerk. */
function moveWith({ system }, body, parent) {
  const bodies = system.GetBodyInterface();
  body.SetLinearVelocityClamped(bodies.GetPointVelocity(parent.GetID(), body.GetCenterOfMassPosition()));
  body.SetAngularVelocityClamped(parent.GetAngularVelocity());
}

function inWorld(body, pose, { point, axis, normal }) {
  const { rotation } = pose;
  return { body, point: transform(pose, point), axis: rotate(rotation, axis), normal: rotate(rotation, normal) };
}
