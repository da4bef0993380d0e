"""Looking controls up, making them with options, and their lifetime."""

import math

import pytest

from jolt_assets import Document, load
from jolt_assets.models import Settings
from jolt_assets_runtime import Shape, StaleHandleError, World, get_control
from tests.engine.helpers import CUBE, add_control, add_cube, close_to, refused, run
from tests.support import documents as make
from tests.support.cli import SAMPLES


@pytest.fixture
def panel():
    return load(SAMPLES / "cockpit_panel.json")


def test_a_control_is_found_by_key_or_id_as_an_independent_record(world, panel):
    record = get_control(panel, "throttle")
    assert record == get_control(panel, record.id.upper()) == panel.controls[3]
    record.detents[0].value = record.drive.frequency = 0.5
    assert (panel.controls[3].detents[0].value, panel.controls[3].drive.frequency) == (0, 10)
    with refused(world, "unknown-control", "it has start, parking_brake"):
        get_control(panel, "Throttle")
    panel.controls[0].released_threshold = 0.9
    with refused(world, "bad-value", "released_threshold"):
        get_control(panel, "start")
    with refused(world, "bad-value", "control start"):
        world.instantiate(panel)


def test_options_override_and_the_authoring_names_are_kept(world, panel):
    parent = world.create_body(CUBE, (5, 0, 0), (0, 0, 90))
    options = {"position": (1, 0, 0), "rotation": (0, 0, -90), "mass": 2, "drive": {"frequency": 3}}
    button = world.create_asset_control(panel, "start", parent, **options)
    names = button.authoring_id, button.authoring_key, button.authoring_name, button.authoring_configuration_id
    assert names == (panel.controls[0].id, "start", "Start engine", panel.configuration_id)
    assert button.transform == (close_to((5, 1, 0)), close_to((0, 0, 0, 1)))
    drive = button.settings.drive
    assert (button.parent, button.body.mass, drive.frequency, drive.max_force) == (parent, 2, 3, 10)
    assert panel.controls[0].mass == 0.08
    again = world.create_control(button.settings)
    assert (again.parent, again.authoring_configuration_id, again != button) == (None, None, True)


@pytest.mark.parametrize(
    ("key", "option", "expected"),
    [
        ("trim", False, None),
        ("trim", {"count": 12}, (12, 4, 7, 0.5)),
        ("trim", {"count": 360}, (360, 0.25, 0.4, 0.5)),
        ("landing_gear", {"count": 12}, (12, 7.5, 12, 2)),
        ("landing_gear", {"count": 1}, (1, 15, 24, 2)),
        ("landing_gear", {"count": 3600}, (3600, 0.025, 0.04, 2)),
        ("landing_gear", {"count": 12, "capture_angle": 15}, (12, 15, 22.5, 2)),
        ("landing_gear", {"count": 12, "release_angle": 4, "max_torque": 9}, (12, 2.5, 4, 9)),
    ],
)
def test_periodic_detents_have_short_forms_as_an_option(world, panel, key, option, expected):
    got = world.create_asset_control(panel, key, periodic_detents=option).settings.periodic_detents
    assert (got and close_to((got.count, got.capture_angle, got.release_angle, got.max_torque))) == expected


@pytest.mark.parametrize("short", [False, {"count": 12}])
def test_a_document_takes_no_short_form(short):
    found = make.findings(make.document(controls=[make.control("wheel", periodic_detents=short)]))
    assert any(finding.severity == "error" and "periodic_detents" in finding.pointer for finding in found)


@pytest.mark.parametrize(
    ("key", "options", "code"),
    [
        ("start", {"travle": 1}, "unknown-option"),
        ("start", {"type": "slider"}, "unknown-option"),
        ("start", {"periodic_detents": False}, "unknown-option"),
        ("start", {"mass": math.nan}, "bad-value"),
        ("start", {"mass": None}, "bad-value"),
        ("start", {"rotation": (0, 0, 0, 0)}, "bad-value"),
        ("start", {"pressed_threshold": 0.1}, "bad-value"),
        ("start", {"drive": {"max_torque": 1}}, "bad-value"),
        ("start", {"parent": "root"}, "bad-value"),
        ("throttle", {"detents": [make.detent(value=0), make.detent(value=0)]}, "bad-value"),
        ("stick", {"target": (1, 1)}, "bad-value"),
        ("trim", {"initial_angle": 900}, "bad-value"),
        ("trim", {"periodic_detents": True}, "bad-value"),
        ("trim", {"periodic_detents": {"count": 0}}, "bad-value"),
        ("trim", {"periodic_detents": {"count": 2.5}}, "bad-value"),
        ("trim", {"periodic_detents": {"count": 12, "capture_angle": 20}}, "bad-value"),
        ("trim", {"periodic_detents": {"capture_angle": None}}, "bad-value"),
        ("landing_gear", {"periodic_detents": {}}, "bad-value"),
    ],
)
def test_a_bad_option_is_refused(world, panel, key, options, code):
    with refused(world, code):
        world.create_asset_control(panel, key, **options)


def test_a_field_that_the_asset_itself_has_is_no_slip(world):
    document = Document.model_validate(make.document(controls=[make.control(studio_sound="click")]))
    assert world.create_asset_control(document, "button", mass=1).settings.studio_sound == "click"


def test_a_parent_must_be_of_this_world_and_there_must_be_room(world, panel):
    with refused(world, "foreign-body"):
        world.create_asset_control(panel, "start", add_cube(World()))
    small = World(Settings(max_bodies=9))
    with refused(small, "too-many-bodies"):
        small.instantiate(panel)


def test_impossible_requests_are_refused(world, panel):
    controls = world.instantiate(panel).controls
    button, stick, wheel = controls["start"], controls["stick"], controls["trim"]
    wheel.grab()
    for code, request in [
        ("not-grabbed", lambda: button.move(1)),
        ("not-grabbed", lambda: button.move_to((0, 0, 0))),
        ("no-drive", lambda: wheel.drive_to(0)),
        ("no-drive", lambda: setattr(wheel, "target", 0)),
        ("no-drive", lambda: setattr(wheel, "auto_return", True)),
        ("bad-value", lambda: setattr(button, "target", 1.5)),
        ("bad-value", lambda: setattr(button, "auto_return", 1)),
        ("bad-value", lambda: button.drive_to(math.nan)),
        ("bad-value", lambda: button.grab(max_force=0)),
        ("bad-value", lambda: stick.drive_to((0.8, 0.8))),
        ("bad-value", lambda: stick.drive_to(0.5)),
        ("bad-value", lambda: stick.grab(stick.body.position)),
        ("bad-value", lambda: wheel.move(541)),
        ("bad-value", lambda: wheel.move(90, speed=0)),
        ("bad-value", lambda: wheel.move_to((math.inf, 0, 0))),
    ]:
        with refused(world, code):
            request()
    run(world, 5)
    assert wheel.value == close_to(0)


def test_an_asset_without_shapes_puts_its_controls_on_the_world_at_its_pose(world):
    document = Document.model_validate(make.document(shapes=[], controls=[make.control("slider", position=[1, 0, 0])]))
    instance = world.instantiate(document, (0, 0, 5), (0, 0, 90))
    run(world, 5)
    slider = instance.controls["slider"]
    assert (instance.bodies, slider.parent, slider.transform[0]) == ({}, None, close_to((0.01, 1, 5)))
    instance.destroy()
    assert world.bodies == world.controls == ()


def test_the_body_alone_makes_no_mechanism(world, panel):
    instance = world.instantiate(panel, bodies_only=True)
    assert (instance.controls, world.controls, world.bodies) == ({}, (), (instance.bodies["root"],))


def test_a_control_starts_with_the_speed_of_its_parent(world):
    parent = world.create_body(CUBE, motion="kinematic", velocity=(0, 0, 30))
    button = add_control(world, "button", parent, auto_return=True, drive={"frequency": 20})
    run(world, 3)
    assert button.value < 0.1


@pytest.mark.parametrize("ending", ["control", "part", "parent", "world"])
def test_a_control_ends_for_good(world, ending):
    parent = world.create_body(Shape.plane())
    lever = add_control(world, "lever", parent)
    rider, part = add_control(world, "button", lever.body, position=(0, 0, 0.2)), lever.body
    lever.grab()
    world.step()
    {"control": lever.destroy, "part": part.destroy, "parent": parent.destroy, "world": world.close}[ending]()
    lever.destroy()
    assert (lever.is_valid, part.is_valid, rider.is_valid) == (False, False, False)
    assert parent.is_valid == (ending in ("control", "part"))
    if ending != "world":
        assert (world.controls, len(world.bodies)) == ((), parent.is_valid)
        heirs = [add_control(world, "knob", position=(x, 0, 3)) for x in range(2)]
        world.step()
        assert not any(heir.is_grabbed for heir in heirs)
    for use in (lambda: lever.value, lambda: lever.transform, lever.grab, lever.release):
        with pytest.raises(StaleHandleError):
            use()
