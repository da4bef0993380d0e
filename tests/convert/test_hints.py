"""Names that leave objects out, Godot's other spellings, and levels of detail."""

import pytest

from jolt_assets import InputError, convert, load
from tests.convert.modelling import FAULTS, box, thing
from tests.support.cli import cli


def used(result):
    return {item.name for item in result.objects if item.became}


def test_what_godot_does_not_make_solid_is_left_out():
    result = convert(FAULTS / "hints_solid.obj")
    assert (used(result), result.findings) == ({"Floor"}, ())
    assert all(item.name.split("-")[1] in item.reason for item in result.objects if not item.became)
    assert len(convert(FAULTS / "hints_solid.obj", hints="none").documents[0].shapes) == 4


def test_noimp_takes_all_below_it_and_a_navmesh_does_not(converted):
    below = thing("Hat-col", box(), thing("Go", box(), type="button"), motion="kinematic")
    result = converted(thing("Figure-NoImp.001", box(), below), thing("Walk-navmesh", box(), thing("Post", box())))
    assert (used(result), result.findings) == ({"Post"}, ())


def test_a_property_wins_over_a_name(converted):
    names = ("A-noimp", "B-navmesh", "C_LOD0", "C_LOD1", "D_col")
    result = converted(*(thing(name, box(), shape="box") for name in names))
    assert (used(result), result.findings) == (set(names), ())


def test_godots_other_spellings_are_pointed_out():
    findings = convert(FAULTS / "hints_missed.obj").findings
    assert [finding.message.split('"')[1] for finding in findings] == ["Crate-rigid", "Step$col", "Wall_col"]
    assert all(finding.code == "unread-hint" and "--hints godot" in finding.message for finding in findings)


def test_a_hint_that_would_change_nothing_is_not_pointed_out(converted):
    assert converted(thing("Wall_col", box()), thing("Props_col"), thing("Protocol")).findings == ()


@pytest.mark.parametrize("command", ["convert", "cook"])
def test_hints_godot_reads_them(tmp_path, command):
    assert cli(command, FAULTS / "hints_missed.obj", "-o", tmp_path, "--hints", "godot", "--strict").status == 0
    document = load(tmp_path / "hints_missed.json")
    (crate,) = document.bodies
    assert [shape.type for shape in document.shapes] == ["mesh"] * 3
    assert (crate.key, crate.motion, crate.shapes[0].type) == ("crate", "dynamic", "convex")


@pytest.mark.parametrize(
    ("name", "types"),
    [
        ("A_CONVCOL.001", ["convex"]),
        ("A$convcolonly_left", ["convex"]),
        ("A-col2 ", ["mesh"]),
        ("A_col_left", []),
        ("A$col_noimp", []),
        ("UCX_A_occonly", []),
    ],
)
def test_godots_spellings(document, name, types):
    made = document(thing(name, box()), thing("UBX_Floor", box()), hints="godot")
    assert [shape.type for shape in made.shapes if shape.name == name] == types


def test_hints_none_reads_only_properties(document):
    names = ("UBX_A", "B-convcol", "C_LOD0", "C_LOD1", "D-rigid")
    assert [shape.type for shape in document(*(thing(n, box()) for n in names), hints="none").shapes] == ["mesh"] * 5
    made = document(thing("A", box(), motion="dynamic", shape="box"), thing("UBX_A", box(), shape="box"), hints="none")
    assert ([shape.name for shape in made.shapes], made.bodies[0].key) == (["UBX_A"], "a")


def test_unknown_hints_are_refused():
    with pytest.raises(InputError, match="--hints"):
        convert(FAULTS / "lods.obj", hints="unity")


def test_the_summary_names_the_level_that_is_used():
    reasons = [item.reason for item in convert(FAULTS / "lods.obj").objects if not item.became]
    assert reasons == ['it is a later level of detail of "Rock_LOD0"'] * 2


@pytest.mark.parametrize(
    ("kept", "left_out"),
    [
        ("Rock.LOD0 Tree_lod_1", "Rock.LOD1 Tree_lod_2 Tree_lod_10"),
        ("RockLOD0 LOD0_Tree Bush_LOD0_Leaves", "RockLod1 LOD1_Tree Bush_LOD1_Leaves"),
        ("Rock_LOD0 Rock_LOD0.001 Rock.002_LOD0", "Rock_LOD1 Rock_LOD1.001 Rock.002_LOD1"),
        ("Rock", "Rock_LOD1"),
        ("Rock_LOD1 Tree_LOD0", ""),
        ("Rock_LOD0 Rock_LOD1.001", ""),
        ("Explode0 Explode1 Clod0 Clod1 CLOD2 Lodge1 Lodge2", ""),
        ("Rock_LOD2-col", "Rock_LOD0 Rock_LOD1"),
        ("Rock_LOD0-col UCX_Rock_LOD0_01 UCX_Rock_LOD0_02", "Rock_LOD1-col UCX_Rock_LOD1_01"),
    ],
)
def test_levels_of_detail_side_by_side(converted, kept, left_out):
    names = [*left_out.split(), *kept.split()]
    result = converted(*(thing(name, box(), at=(3 * x, 0, 0)) for x, name in enumerate(names)))
    assert (used(result), result.findings) == (set(kept.split()), ())


def test_copies_with_unlike_numbers_go_together_by_their_place(converted):
    assert used(converted(thing("Rock_LOD0.002", box()), thing("Rock_LOD1.001", box()))) == {"Rock_LOD0.002"}


def test_levels_in_groups(converted):
    near = thing("Near", None, thing("LOD0", None, thing("A", box())), thing("LOD1", None, thing("B", box())))
    far = thing("Far", None, thing("LOD1", None, thing("C", box())), at=(9, 0, 0))
    assert used(converted(near, far)) == {"A", "C"}


def test_the_next_level_is_used_if_the_first_is_turned_off(converted):
    levels = thing("A_LOD0", box(), shape="none"), thing("A_LOD1", box()), thing("A_LOD2", box())
    assert used(converted(*levels)) == {"A_LOD1"}
