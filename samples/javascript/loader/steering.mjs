// Centring and alignment: capped forces that bring a belt's cargo to its centre line, and square to it.
// Forces, and not constraints, since a game may remove any cargo between two steps.

import { DEGREE, X, Z, clamp, cross, dot, fromQuat, fromVec3, length, rotate, scale, subtract } from './math.mjs';
import { Scope } from './scope.mjs';

/** In m/s and rad/s. Any faster would throw light cargo about. */
const FASTEST_PUSH = 0.5;
const FASTEST_TURN = Math.PI;
/** The share of an error to remove in a step. A force acts a step late, so with all of it cargo would swing. */
const GAIN = 0.5;
/** Below this share of a direction along the top, the centre line is rounding noise. */
const LEAST_TANGENT = 1e-6;

/** One way in which one body is steered. What friction takes from the effort is learnt from the step before. */
class Servo {
  #effort = 0;
  #speed;
  /** The part of the last effort that went into friction. */
  drag = 0;

  /** Returns the force or torque for the next step. `inverse` is 1 over the mass or the moment. */
  next({ error, speed, inverse, cap, fastest, seconds }) {
    if (!(cap > 0 && inverse > 0)) return (this.#effort = this.drag = 0);
    const effortFor = (change) => change / (inverse * seconds);
    this.drag = clamp(this.#effort - effortFor(speed - (this.#speed ?? speed)), -cap, cap);
    // From v = √(a·x), half of the cap's deceleration a stops the cargo in time.
    const most = Math.min(Math.sqrt(cap * inverse * Math.abs(error)), fastest);
    this.#speed = speed;
    this.#effort = clamp(this.drag + effortFor(clamp((-GAIN * error) / seconds, -most, most) - speed), -cap, cap);
    return this.#effort;
  }
}

/** Steers the cargo of one conveyor. */
export class Steering {
  #host;
  #conveyor;
  /** What lay on the top in this step, by Jolt's number for the body. */
  #touching = new Map();
  #servos = new Map();

  /**
   * @param {import('./instance.mjs').Host} host
   * @param {import('./conveyors.mjs').Conveyor} conveyor
   */
  constructor(host, conveyor) {
    this.#host = host;
    this.#conveyor = conveyor;
  }

  /** Notes a contact on the top. Jolt lets nothing be changed while it reports one. */
  touch(cargo, manifold) {
    if (!this.#conveyor.centerObjects && !this.#conveyor.alignRotation) return;
    if (!cargo.IsDynamic() || cargo.IsSensor()) return;
    const standsOnFace = manifold.mRelativeContactPointsOn1.size() > 2;
    const foot = standsOnFace ? fromVec3(manifold.GetWorldSpaceContactPointOn1(0)) : null;
    const arm = foot && subtract(foot, fromVec3(cargo.GetCenterOfMassPosition()));
    this.#touching.set(cargo.GetID().GetIndexAndSequenceNumber(), { cargo, arm });
  }

  /** Gives each body that was carried in the step a force and a torque for the next. */
  afterStep(seconds) {
    if (!(seconds > 0)) return;
    const { Jolt, system } = this.#host;
    const servos = new Map();
    Scope.during(Jolt, (scope) => {
      for (const [number, { cargo, arm }] of this.#touching) {
        if (!system.GetBodyInterface().IsAdded(scope.own(new Jolt.BodyID(number))) || !cargo.IsActive()) continue;
        servos.set(number, this.#servos.get(number) ?? [new Servo(), new Servo()]);
        this.#steer(scope, cargo, arm, servos.get(number), seconds);
      }
    });
    this.#servos = servos;
    this.#touching.clear();
  }

  #steer(scope, cargo, arm, [push, twist], seconds) {
    const { body: belt, direction, space, ...settings } = this.#conveyor;
    const frame = fromQuat(belt.GetRotation());
    const up = rotate(frame, Z);
    const side = cross(space === 'local' ? rotate(frame, direction) : direction, up);
    const across = scale(side, length(side) > LEAST_TANGENT ? 1 / length(side) : 0);
    const center = fromVec3(cargo.GetCenterOfMassPosition());
    const beneath = fromVec3(this.#host.system.GetBodyInterface().GetPointVelocity(belt.GetID(), scope.point(center)));

    const force = push.next({
      error: dot(subtract(center, fromVec3(belt.GetPosition())), across),
      speed: dot(subtract(fromVec3(cargo.GetLinearVelocity()), beneath), across),
      inverse: cargo.GetMotionProperties().GetInverseMass(),
      cap: settings.centerObjects ? settings.centerStrength : 0,
      fastest: FASTEST_PUSH,
      seconds,
    });
    const [yaw, step] = [yawOf(fromQuat(cargo.GetRotation()), frame), settings.rotationStep * DEGREE];
    const torque = twist.next({
      error: yaw - Math.round(yaw / step) * step,
      speed: dot(subtract(fromVec3(cargo.GetAngularVelocity()), fromVec3(belt.GetAngularVelocity())), up),
      inverse: dot(up, fromVec3(cargo.GetInverseInertia().Multiply3x3(scope.vec3(up)))),
      cap: settings.alignRotation ? settings.rotationStrength : 0,
      fastest: FASTEST_TURN,
      seconds,
    });
    cargo.AddForce(scope.vec3(scale(across, force)));
    cargo.AddTorque(scope.vec3(scale(up, torque)));
    // Friction acts at the base, so what overcomes it must too, or a tall box would topple. A ball still rolls.
    if (arm) cargo.AddTorque(scope.vec3(cross(scale(up, dot(arm, up)), scale(across, push.drag))));
  }
}

/** The heading of the cargo's X axis on the belt's top, or of its Z axis if it lies on its side and may roll. */
function yawOf(cargo, [x, y, z, w]) {
  const [xAxis, zAxis] = [X, Z].map((axis) => rotate([-x, -y, -z, w], rotate(cargo, axis)));
  const heading = Math.abs(zAxis[2]) > Math.SQRT1_2 ? xAxis : zAxis;
  return Math.atan2(heading[1], heading[0]);
}
