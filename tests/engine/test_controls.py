"""How the nine controls move."""

import math

import numpy as np
import pytest

from jolt_assets import load
from jolt_assets.models import Settings
from jolt_assets_runtime import Shape, World
from tests.engine.helpers import CUBE, FREE, G, H, add_control, close_to, run
from tests.support import documents as make
from tests.support.cli import SAMPLES

SIDEWAYS = (90, 0, 0)
FAR_END = dict.fromkeys(make.CONTROLS, 1) | {"joystick": (0.6, -0.8), "wheel": 400, "crank": -380}
SPRING = {"frequency": 12, "damping": 1}


def events(world, steps):
    seen = []
    for _ in range(steps):
        world.step()
        seen += [(event.type, event.index) for event in world.control_events]
    return seen


def carry(world, control, value, steps=30, **options):
    control.grab()
    control.move(value, **options)
    return events(world, steps)


def test_a_button_returns_as_measured_in_jolt(world):
    drive = {"max_force": 12, **SPRING}
    button = add_control(world, "button", mass=0.15, initial_value=1, auto_return=True, drive=drive)
    assert button.is_pressed
    for millimetres in (14.33, 9.31, 5.97, 4.00):
        world.step()
        assert button.value * 20 == close_to(millimetres, 0.01)
    run(world, 60)
    assert (button.value * 0.02, button.body.is_active) == (close_to(G / (24 * math.pi) ** 2, 1e-5), False)


@pytest.mark.parametrize(
    ("kind", "options", "center"),
    [
        ("button", {"initial_value": 1}, (0, 0, -0.02)),
        ("pull_handle", {"initial_value": 1}, (0, 0, 0.02)),
        ("slider", {"initial_value": 0}, (0, -0.01, 0)),
        ("lever", {"initial_value": 1}, (0, -0.05, 0.1 * math.cos(math.pi / 6))),
        ("switch", {"initial_value": 0.5}, (0, 0, 0.1)),
        ("joystick", {"initial_value": (1, 0), "max_angle": 30}, (0.01, 0, 0.02 * math.cos(math.pi / 6))),
        ("joystick", {"initial_value": (0, 1), "max_angle": 30}, (0, 0.01, 0.02 * math.cos(math.pi / 6))),
    ],
)
def test_a_control_starts_where_the_format_says(kind, options, center):
    world = World(Settings(object_gravity=(0, 0, 0)))
    control = add_control(world, kind, **options)
    run(world, 2)
    assert (control.body.center_of_mass, control.value) == (close_to(center), close_to(options["initial_value"]))


def test_turning_controls_start_at_their_angle_over_many_turns(world):
    knob = add_control(world, "knob", initial_value=0.625)
    crank = add_control(world, "crank", position=(5, 0, 0), initial_angle=-630)
    wheel = add_control(world, "wheel", position=(9, 0, 0), min_angle=450, max_angle=500)
    run(world, 2)
    assert [control.value for control in (knob, crank, wheel)] == close_to([0.625, -630, 450], 1e-3)
    assert [control.transform[1] for control in (knob, crank, wheel)] == [
        control.body.rotation for control in world.controls
    ]
    assert [control.body.rotation_euler[2] for control in world.controls] == close_to([90] * 3, 1e-3)
    assert world.raycast((5, 0.2, 1), (5, 0.2, -1)).position[2] == close_to(0.1, 1e-3)  # the top of the handle


@pytest.mark.parametrize("parent", [None, "static", "kinematic", "dynamic"])
def test_a_hand_takes_every_control_to_its_far_end_on_any_parent(world, parent):
    moving = {"velocity": (1, 0, 2), "angular_velocity": (0, 0.1, 0.2)} if parent in ("kinematic", "dynamic") else {}
    controls = []
    for number, kind in enumerate(make.CONTROLS):
        at = (5 * number, 0, 0)
        body = parent and world.create_body(CUBE, at, (10, 20, 30), motion=parent, **moving)
        controls.append(add_control(world, kind, body, position=(0, 0, 0.2) if body else at, rotation=(40, 0, 70)))
        controls[-1].grab()
        controls[-1].move(FAR_END[kind])
    run(world, 100)
    for control in controls:
        tolerance = 0.5 if control.type in ("wheel", "crank") else 0.005
        assert control.value == close_to(FAR_END[control.type], tolerance), control
    assert world.collisions == ()  # each is inside its parent


def test_limits_stop_a_spin_after_several_turns(world):
    knob = add_control(world, "knob")
    wheel = add_control(world, "wheel", position=(1, 0, 0), min_angle=-500, max_angle=0)
    knob.body.angular_velocity, wheel.body.angular_velocity = (0, 0, 30), (0, 0, -30)
    run(world, 60)
    assert (knob.value, wheel.value) == (1, -500)
    assert [control.body.rotation_euler[2] for control in (knob, wheel)] == close_to([0, -140], 0.01)


def test_turns_are_counted_in_steps_of_more_than_half_a_turn():
    world = World(Settings(fixed_frame_rate=5))
    wheel = add_control(world, "wheel")
    wheel.body.angular_damping, wheel.body.angular_velocity = 0, (0, 0, 40)
    run(world, 5)
    assert wheel.value == close_to(math.degrees(40))


def test_a_joystick_stays_in_its_cone_and_does_not_twist(world):
    stick = add_control(world, "joystick", height=0.3, radius=0.01, initial_value=(0.3, 0.4))
    stick.body.add_angular_impulse((0, 0, 1e-4))
    run(world, 120)
    x, y = stick.value
    assert math.hypot(x, y) == close_to(1, 1e-4)
    assert stick.body.center_of_mass[2] == close_to(0.15 * math.cos(math.radians(25)), 1e-4)
    assert stick.body.rotation[2] == close_to(0, 1e-4)


def test_a_joystick_returns_straight_to_its_target(world):
    stick = add_control(world, "joystick", height=0.2, auto_return=True, initial_value=(-0.6, 0.8))
    stick.body.gravity_factor = 0
    run(world, 3)
    assert stick.value[0] / stick.value[1] == close_to(-0.75, 1e-6)
    stick.target = (0.5, 0.5)
    run(world, 90)
    assert stick.value == close_to((0.5, 0.5), 1e-3)


def test_a_joysticks_resistance_is_limited_on_each_axis_and_a_hand_in_a_circle(world):
    """As in Jolt. Gravity's torque is 0.067 N·m, and that of the hand 0.07: above 0.055, and below √2 times that."""
    options = {"resistance": 0.055, "height": 0.2}
    starts = (0.8, 0), (0.566, 0.566), (0, 0), (0, 0)
    sticks = [
        add_control(world, "joystick", position=(x, 0, 0), initial_value=at, **options) for x, at in enumerate(starts)
    ]
    for stick, goal in zip(sticks[2:], starts, strict=False):
        stick.body.gravity_factor = 0
        stick.grab(max_force=0.35)
        stick.move(goal)
    run(world, 50)
    assert [stick.value for stick in sticks] == [close_to(at, 0.01) for at in ((1, 0), starts[1], starts[0], (0, 0))]


def test_resistance_is_dry_friction_that_acts_only_without_a_motor(world):
    options = {"mass": 1, "travel": 1, "initial_value": 1}
    held, sliding, driven = (
        add_control(world, "pull_handle", position=(x, 0, 0), resistance=resistance, **options)
        for x, resistance in enumerate((10, 4.81, 1000))
    )
    sliding.body.linear_damping = 0
    driven.drive_to(0)
    run(world, 12)
    assert (held.value, sliding.body.velocity[2]) == (close_to(1), close_to(-1))
    assert driven.value < 0.7


def test_a_button_fires_once_each_way_across_its_hysteresis(world):
    button = add_control(world, "button")
    assert carry(world, button, 0.79, 15) == []
    assert carry(world, button, 0.81, 15) == [("pressed", None)]
    assert carry(world, button, 0.61, 15) + carry(world, button, 1, 15) == []
    assert button.is_pressed
    assert carry(world, button, 0.59, 15) == [("released", None)]
    assert not button.is_pressed


def test_thresholds_at_the_very_ends_are_reached(world):
    button = add_control(
        world, "button", rotation=SIDEWAYS, auto_return=True, pressed_threshold=1, released_threshold=0
    )
    assert carry(world, button, 1) == [("pressed", None)]
    button.release()
    assert events(world, 60) == [("released", None)]


def test_an_update_keeps_the_events_of_all_its_steps():
    world = World(Settings(max_sub_steps=60))
    button, other = add_control(world, "button", auto_return=True), add_control(world, "knob", position=(1, 0, 0))
    button.body.velocity = (0, 0, -2)
    world.update(0.5)
    pressed, released = button.events
    assert (pressed.type, pressed.control, released.type, other.events) == ("pressed", button, "released", ())
    assert pressed.value >= 0.8 > 0.6 >= released.value
    world.update(0)
    assert world.control_events == ()


def test_a_detent_captures_holds_against_gravity_and_releases(world):
    detents = [make.detent("max_force", value=value, max_force=5) for value in (0.2, 0.5)]
    handle = add_control(world, "pull_handle", travel=0.5, initial_value=0.56, detents=detents)
    assert handle.detent is None
    assert events(world, 60) == [("detent_captured", 1)]
    assert (handle.value, handle.body.is_active) == (close_to(0.5, 0.02), False)
    assert (carry(world, handle, 0.41), handle.detent) == ([], 1)
    assert carry(world, handle, 0.39) == [("detent_released", 1)]
    assert (carry(world, handle, 0.44), handle.detent) == ([], None)
    assert carry(world, handle, 0.24) == [("detent_captured", 0)]


def test_a_detent_too_weak_for_the_weight_slips(world):
    detents = [make.detent("max_force", value=0.5, max_force=0.9 * 0.2 * G)]
    handle = add_control(world, "pull_handle", travel=0.5, initial_value=0.5, detents=detents)
    assert (handle.detent, events(world, 60), handle.value) == (0, [("detent_released", 0)], 0)


def test_each_control_has_its_own_detents_as_others_come_and_go(world):
    def knob(x, *values):
        detents = [make.detent(value=value) for value in values]
        return add_control(world, "knob", position=(x, 0, 0), initial_value=0.5, detents=detents)

    first, second = knob(0, 0.1, 0.47), knob(1, 0.46, 0.52, 0.9)
    world.step()
    first.destroy()
    third = knob(2, 0.54)
    run(world, 60)
    assert [(one.detent, one.value) for one in (second, third)] == [
        (1, close_to(0.52, 1e-3)),
        (0, close_to(0.54, 1e-3)),
    ]


def test_a_joysticks_detent_is_a_disc(world):
    stick = add_control(world, "joystick", detents=[make.detent(x=0.5, y=-0.5)])
    stick.body.gravity_factor = 0
    assert carry(world, stick, (0.46, -0.46)) == []
    assert carry(world, stick, (0.47, -0.47)) == [("detent_captured", 0)]
    stick.release()
    run(world, 60)
    assert stick.value == close_to((0.5, -0.5), 1e-3)
    assert carry(world, stick, (0.58, -0.58)) == [("detent_released", 0)]


def test_auto_return_wins_over_detents(world):
    knob = add_control(world, "knob", initial_value=0.52, target=0.1, detents=[make.detent(value=0.5)])
    run(world, 70)
    assert (knob.value, knob.detent, knob.body.is_active) == (close_to(0.5, 1e-3), 0, False)
    knob.auto_return = True
    assert events(world, 60) == [("detent_released", 0)]
    assert knob.value == close_to(0.1, 1e-3)


@pytest.mark.parametrize("kind", ["wheel", "crank"])
def test_periodic_detents_click_through_many_turns(world, kind):
    wheel = add_control(world, kind, periodic_detents=make.periodic(count=4, capture_angle=20, release_angle=30))
    seen = carry(world, wheel, -1090, 240)
    assert [index for name, index in seen if name == "detent_captured"] == list(range(-1, -13, -1))
    wheel.release()
    run(world, 90)
    assert (wheel.value, wheel.detent) == (close_to(-1080, 0.1), -12)


@pytest.mark.parametrize("way", [1, -1])
def test_a_wheel_that_passes_several_detents_in_a_step_clicks_at_each(world, way):
    notches = make.periodic(count=72, capture_angle=0.5, release_angle=1, max_torque=1e-6)
    wheel = add_control(world, "wheel", periodic_detents=notches)
    wheel.body.angular_velocity = 0, 0, way * 15  # 14° a step
    seen = events(world, 10)
    assert abs(wheel.value) == close_to(142.6, 0.1)
    clicks = [(name, way * index) for index in range(1, 29) for name in ("detent_captured", "detent_released")]
    assert seen == [("detent_released", 0), *clicks]


@pytest.mark.parametrize("kind", ["slider", "joystick"])
def test_a_detent_holds_a_control_that_jumped_its_capture_range_but_not_its_release_range(world, kind):
    ranges = {"capture_range": 0.02, "release_range": 0.2}
    if kind == "slider":
        control = add_control(world, kind, detents=[make.detent("max_force", value=0.1, max_force=50, **ranges)])
        control.body.velocity = 0, 0.2 * 0.02 / H, 0
    else:
        control = add_control(world, kind, height=0.001, detents=[make.detent(x=0.1, y=0, **ranges)])
        control.body.angular_velocity = 0, 0.2 * math.radians(25) / H, 0
    control.body.gravity_factor = 0
    assert events(world, 1) == [("detent_captured", 0)]
    assert np.ravel(control.value)[0] == close_to(0.2, 0.01)
    assert (events(world, 60), np.ravel(control.value)[0]) == ([], close_to(0.1, 1e-3))


def test_a_hand_reaches_its_goal_on_a_parent_that_spins_fast(world):
    goals = {}
    for number, kind in enumerate(make.CONTROLS):
        parent = world.create_body(CUBE, (10 * number, 0, 0), mass=50, angular_velocity=(4, -3, 5), **FREE)
        control = add_control(world, kind, parent, position=(0.3, -0.4, 0.5))
        control.body.gravity_factor, goals[control] = 0, (0.3, 0.4) if kind == "joystick" else 0.6
        control.grab()
        control.move(goals[control])
    run(world, 90)
    for control, goal in goals.items():
        assert control.value == close_to(goal, 0.05 if control.type in ("wheel", "crank") else 0.002)


def test_a_periodic_detent_beyond_a_limit_does_not_capture(world):
    wheel = add_control(world, "wheel", min_angle=0, max_angle=28, initial_angle=27, periodic_detents=make.periodic())
    run(world, 5)
    assert (wheel.detent, wheel.value) == (None, close_to(27))


def test_a_switch_snaps_to_the_nearest_position(world):
    switch = add_control(world, "switch", drive={"max_torque": 2, "frequency": 30, "damping": 1})
    assert (switch.switch_position, carry(world, switch, 0.8)) == (0, [("switched", 1), ("switched", 2)])
    switch.release()
    run(world, 30)
    assert switch.value == close_to(1, 0.01)
    assert carry(world, switch, 0.7) == [("switched", 1)]
    switch.release()
    run(world, 40)
    assert (switch.value, switch.switch_position) == (close_to(0.5, 0.01), 1)


def test_the_target_is_idle_until_auto_return_or_a_program_drives(world):
    knob = add_control(world, "knob")
    knob.target = 1
    run(world, 31)
    assert (knob.value, knob.body.is_active) == (0, False)
    knob.drive_to(0.75)
    run(world, 60)
    assert (knob.value, knob.is_driving, knob.target) == (close_to(0.75, 1e-3), True, 1)
    knob.auto_return = True
    knob.stop_driving()
    run(world, 90)
    assert (knob.value, knob.body.is_active) == (close_to(1, 1e-3), False)
    knob.target = 0.5
    run(world, 60)
    assert (knob.value, knob.settings.target, knob.settings.auto_return) == (close_to(0.5, 1e-3), 0.5, True)


def test_a_slow_control_does_not_fall_asleep_on_its_way(world):
    options = {"rotation": SIDEWAYS, "mass": 0.15, "initial_value": 1, "auto_return": True}
    drive = {"max_force": 12, "frequency": 0.5, "damping": 1}
    ours, jolts = (add_control(world, "button", position=(x, 0, 0), drive=drive, **options) for x in (0, 1))
    jolts._simulation().controls.stays_awake[jolts._row] = False  # as verify does, to see what Jolt would do
    run(world, 330)
    assert (ours.value, ours.body.is_active) == (close_to(0, 1e-3), False)
    assert jolts.value * 20 == close_to(10.8, 0.05)  # mm, as measured in Jolt


@pytest.mark.parametrize(("force", "moves"), [(None, True), (195, False)])
def test_a_hand_has_a_force_limit_of_200_newtons(world, force, moves):
    slider = add_control(world, "slider", resistance=198)
    slider.grab(**({} if force is None else {"max_force": force}))
    slider.move(1)
    run(world, 30)
    assert slider.value == close_to(float(moves), 1e-3)


def test_a_weak_hand_balances_the_spring(world):
    button = add_control(world, "button", rotation=SIDEWAYS, auto_return=True, drive={"max_force": 50, **SPRING})
    button.grab(max_force=10)
    button.move(1)
    run(world, 40)
    assert button.value * 0.02 == close_to(10 / (0.2 * (24 * math.pi) ** 2), 1e-5)


def test_a_hands_torque_comes_from_where_it_holds(world):
    near, far = (add_control(world, "wheel", position=(x, 0, 0), radius=0.3, resistance=2) for x in (0, 1))
    for wheel, at in ((near, (0, 0.19, 0.5)), (far, (1, 0.21, 0))):
        wheel.grab(at, max_force=10)
        wheel.move(90)
    run(world, 70)
    assert (near.value, far.value) == (close_to(0), close_to(90, 0.01))


def test_a_hand_keeps_its_pace_and_stops_a_heavy_wheel_without_overshoot(world):
    slider, wheel = add_control(world, "slider"), add_control(world, "wheel", position=(5, 0, 0), mass=200, radius=0.5)
    carry(world, slider, 1, 0, speed=0.5)
    carry(world, wheel, 180, 0)
    farthest = 0
    for _ in range(150):
        world.step()
        farthest = max(farthest, wheel.value)
        assert slider.value == close_to(min(world.time / 2, 1), 0.01)
    assert farthest == close_to(180, 0.1)


@pytest.mark.parametrize(
    ("kind", "point", "value"),
    [
        ("slider", (3, 0.005, 1), 0.75),
        ("button", (0, 0, -5), 1),
        ("lever", (4, -math.tan(math.radians(15)), 1), 0.75),
        ("wheel", (0, -2, 1), -90),
        ("joystick", (0, math.tan(math.radians(10)), 1), (0, 0.4)),
        ("joystick", (3, 4, 0), (0.6, 0.8)),
    ],
)
def test_a_hand_follows_a_point_in_the_world(world, kind, point, value):
    control = add_control(world, kind, world.create_body(CUBE, (7, 0, 0), (0, 0, 90)))
    control.grab()
    x, y, z = point
    for _ in range(40):
        control.move_to((7 - y, x, z))
        world.step()
    assert control.value == close_to(value, 2e-3)


def test_a_body_presses_a_button_and_is_held_up_by_it(world):
    drive = {"max_force": 500, **SPRING}
    button = add_control(world, "button", mass=1, travel=0.1, size=(0.4, 0.4, 0.1), auto_return=True, drive=drive)
    load_on_it = world.create_body(Shape.box((0.2, 0.2, 0.2)), (0, 0, 0.15), motion="dynamic", mass=9)
    run(world, 90)
    sag = 10 * G / (24 * math.pi) ** 2
    assert (button.value * 0.1, load_on_it.position[2]) == (close_to(sag, 1e-3), close_to(0.15 - sag, 2e-3))


def test_an_obstacle_stops_a_hand(world):
    slider = add_control(world, "slider", travel=1)
    world.create_body(CUBE, (0, 0.55, 0))
    carry(world, slider, 1, 60)
    assert slider.value == close_to(0.5, 0.021)


def test_a_control_pushes_back_on_a_dynamic_parent():
    world = World(Settings(object_gravity=(0, 0, 0)))
    parent = world.create_body(CUBE, mass=0.6, **FREE)
    slider = add_control(world, "slider", parent, travel=0.4, initial_value=0.5)
    slider.body.linear_damping = 0
    slider.drive_to(1)
    run(world, 90)
    assert (parent.position[1], slider.body.position[1]) == (close_to(-0.05, 1e-3), close_to(0.15, 1e-3))


def test_a_sleeping_control_follows_a_parent_that_moves_or_jumps(world):
    parent = world.create_body(CUBE, motion="kinematic")
    wheel = add_control(world, "wheel", parent, position=(1, 0, 0), initial_angle=400, resistance=50)
    run(world, 40)
    parent.velocity = (0, 0, 3)
    world.step()
    assert wheel.transform[0] == close_to((1, 0, 3 * H))
    parent.set_transform((50, 0, 0), (0, 0, 170))
    run(world, 2)
    assert (wheel.value, wheel.body.rotation_euler[2]) == close_to((400, -150), 1e-6)


def test_controls_in_a_crowded_world_move_as_they_do_alone():
    panel, values = load(SAMPLES / "cockpit_panel.json"), []
    for copies in (1, 12):
        world, history = World(), []
        controls = [one for x in range(copies) for one in world.instantiate(panel, (3 * x, 0, 0)).controls.values()]
        for control in controls:
            control.grab()
            control.move((0.9, 0) if control.type == "joystick" else 0.9)
        for is_held in (True, False):
            run(world, 15)
            history += [np.ravel(control.value)[0] for control in controls[-9:]]
            assert controls[-9].is_pressed == is_held
            for control in controls:
                control.release()
        values.append(history)
    assert values[1] == close_to(values[0], 1e-6)
