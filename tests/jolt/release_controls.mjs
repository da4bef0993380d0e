// Lets go of sliding and hinged controls in real Jolt, with gravity pulling straight along their travel.
// Reads [{control, motor, start, target}] and prints the value of each after two seconds. With no motor,
// only the control's resistance holds it. Usage: node release_controls.mjs < trials.json
import { readFileSync } from 'node:fs';
import initJolt from 'jolt-physics';

const J = await initJolt();
const pairs = new J.ObjectLayerPairFilterTable(1); // nothing collides
const layers = new J.BroadPhaseLayerInterfaceTable(1, 1);
layers.MapObjectToBroadPhaseLayer(0, new J.BroadPhaseLayer(0));
const jolt = new J.JoltInterface(Object.assign(new J.JoltSettings(), {
  mObjectLayerPairFilter: pairs,
  mBroadPhaseLayerInterface: layers,
  mObjectVsBroadPhaseLayerFilter: new J.ObjectVsBroadPhaseLayerFilterTable(layers, 1, pairs, 1),
}));
const system = jolt.GetPhysicsSystem(), bodies = system.GetBodyInterface();
system.SetGravity(new J.Vec3(0, -9.81, 0));

function addBox(size, position, rotation, mass) {
  const shape = new J.BoxShape(new J.Vec3(...size.map((side) => side / 2)), 0);
  const motion = mass ? J.EMotionType_Dynamic : J.EMotionType_Static;
  const settings = new J.BodyCreationSettings(shape, new J.RVec3(...position), rotation, motion, 0);
  settings.mOverrideMassProperties = J.EOverrideMassProperties_CalculateInertia;
  settings.mMassPropertiesOverride.mMass = mass;
  const body = bodies.CreateBody(settings);
  bodies.AddBody(body.GetID(), J.EActivation_Activate);
  return body;
}
const [X, Y, Z] = [[1, 0, 0], [0, 1, 0], [0, 0, 1]].map((axis) => new J.Vec3(...axis));
const aboutX = (angle) => new J.Quat(Math.sin(angle / 2), 0, 0, Math.cos(angle / 2));
const panel = addBox([1, 1, 1], [0, 0, 0], aboutX(0), 0);

// The constraint's zero is the starting pose, in which an arm is level.
function mount({ control, motor, start, target }) {
  const slides = 'travel' in control;
  const span = slides ? control.travel : (control.max_angle - control.min_angle) * Math.PI / 180;
  const body = addBox(control.size, [0, 0, slides ? 0 : control.size[2] / 2], aboutX(0), control.mass);
  const settings = slides
    ? Object.assign(new J.SliderConstraintSettings(), { mSliderAxis1: Y, mSliderAxis2: Y, mMaxFrictionForce: control.resistance })
    : Object.assign(new J.HingeConstraintSettings(), { mHingeAxis1: X, mHingeAxis2: X, mMaxFrictionTorque: control.resistance });
  Object.assign(settings, { mNormalAxis1: Z, mNormalAxis2: Z });
  if (motor) {
    const effort = motor.max_force ?? motor.max_torque;
    Object.assign(settings.mMotorSettings, { mMinForceLimit: -effort, mMaxForceLimit: effort, mMinTorqueLimit: -effort, mMaxTorqueLimit: effort });
    Object.assign(settings.mMotorSettings.mSpringSettings, { mFrequency: motor.frequency, mDamping: motor.damping });
  }
  const constraint = J.castObject(settings.Create(panel, body), slides ? J.SliderConstraint : J.HingeConstraint);
  system.AddConstraint(constraint);
  if (motor) {
    constraint.SetMotorState(J.EMotorState_Position);
    constraint[slides ? 'SetTargetPosition' : 'SetTargetAngle']((target - start) * span);
  }
  return () => start + (slides ? constraint.GetCurrentPosition() : constraint.GetCurrentAngle()) / span;
}

const values = JSON.parse(readFileSync(0, 'utf8')).map(mount);
for (let step = 0; step < 120; step++) jolt.Step(1 / 60, 1);
console.log(JSON.stringify(values.map((read) => read())));
