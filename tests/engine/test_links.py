"""Saved links, and the UUIDs by which they know bodies."""

import json

import pytest

from jolt_assets import load
from jolt_assets.models import BallJoint, HingeJoint, RopeJoint
from jolt_assets_runtime import StaleHandleError, World
from tests.engine.helpers import BALL, FREE, add_cube, refused, run
from tests.support.cli import SAMPLES

ONE, OTHER = "abcdef00-0000-4000-8000-00000000000a", "abcdef00-0000-4000-8000-00000000000b"


def named(world, uuid, x):
    body = world.create_body(BALL, (x, 0, 0), **FREE)
    body.uuid = uuid
    return body


def test_a_link_waits_for_an_absent_end_and_looks_every_twenty_steps(world):
    link = world.links.add(RopeJoint(), named(world, ONE, 0), OTHER.upper())
    run(world, 21)
    assert (link.joint, link.settings.length, link.uuid_a, link.uuid_b) == (None, None, ONE, OTHER)
    other = named(world, OTHER, 3)
    run(world, 18)
    assert link.joint is None
    world.step()
    assert (link.joint.body_b, link.settings.length) == (other, (0, 3))


def test_a_link_comes_back_with_the_same_length(world):
    one, other = named(world, ONE, 0), named(world, OTHER, 3)
    link = world.links.add(RopeJoint(), one, other)
    other.destroy()
    assert (link.joint, link.is_valid, world.joints) == (None, True, ())
    world.step()
    named(world, OTHER, 2)
    run(world, 20)
    assert (link.joint.value, link.joint.settings.length) == (2, (0, 3))


def test_links_are_saved_as_json_with_their_changes(world):
    body = add_cube(world, z=-2)
    world.links.add(RopeJoint(), body)
    world.links.add(HingeJoint(), None, body).joint.update(motor={"speed": 2, "max_effort": 3})
    world.links.add(BallJoint(), ONE, OTHER)
    later = World()
    named(later, body.uuid, 1)
    rope, hinge, waiting = later.links.restore(json.loads(json.dumps(world.links.save())))
    assert (rope.joint.settings.length, hinge.joint.settings.motor.speed, waiting.joint) == ((0, 2), 2, None)
    assert later.links.save() == world.links.save()


def test_all_links_of_a_body_are_dropped_at_once(world):
    a, b, c = (add_cube(world, x=3 * x) for x in range(3))
    dropped = [world.links.add(BallJoint(), *ends) for ends in ((a, b), (c, a), (a, None), (ONE, a))]
    kept, plain = world.links.add(BallJoint(), b, c), world.create_joint(BallJoint(), a)
    assert world.links.of(a) == world.links.of(a.uuid) == dropped
    assert (world.links.clear(add_cube(world, x=20)), world.links.clear(a)) == (0, 4)
    named(world, ONE, 30)
    run(world, 21)
    assert (list(world.links), world.joints) == ([kept], (kept.joint, plain))
    with pytest.raises(StaleHandleError):
        dropped[0].joint  # noqa: B018
    assert (world.links.clear(), len(world.links), world.joints) == (1, 0, (plain,))


def test_an_asset_that_is_loaded_again_has_the_same_uuids(world):
    document = load(SAMPLES / "barrel.json")
    first, second = world.instantiate(document), world.instantiate(document, (5, 0, 0))
    assert (first.bodies["root"].uuid, second.bodies["root"].uuid) == (document.configuration_id.lower(), None)
    link = world.links.add(BallJoint(), first.bodies["root"])
    first.destroy()
    again = world.instantiate(document)
    world.step()
    assert link.joint.body_a == again.bodies["root"]


def test_impossible_links_are_refused(world):
    one, unnamed = named(world, ONE, 0), add_cube(world, x=3)
    for code, ends in [
        ("same-body", (one, ONE)),
        ("same-body", (unnamed, unnamed)),
        ("same-body", (None, None)),
        ("bad-value", (unnamed, "door")),
        ("foreign-body", (unnamed, add_cube(World()))),
    ]:
        with refused(world, code):
            world.links.add(BallJoint(), *ends)
    with refused(world, "duplicate-key"):
        unnamed.uuid = ONE.upper()
    world.links.add(RopeJoint(), one)
    (sound,) = world.links.save()
    for spoilt in ({"uuid_a": 3}, {"settings": {"type": []}}, {"settings": sound["settings"] | {"length": [2, 1]}}):
        with refused(world, "bad-value"):
            world.links.restore([sound, sound | spoilt])
    for data in (None, "links", [{}]):
        with refused(world, "bad-value"):
            world.links.restore(data)
