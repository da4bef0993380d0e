"""Many .blend files in one Blender."""

import shutil
import subprocess
from pathlib import Path

import pytest

from tests.convert.modelling import EXPORTS
from tests.project.building.kit import build, config, found, model, recipe, tree
from tests.support.blender import blender
from tests.support.documents import write
from tests.support.processes import posix_only

# A level that links a kit, which links its part from a third file.
MAKE = """
import bpy, os
def save(name):
    os.makedirs(os.path.dirname(name), exist_ok=True)
    bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath(name))
def link(source, kind):
    with bpy.data.libraries.load(os.path.abspath(source), link=True, relative=True) as (there, here):
        setattr(here, kind, getattr(there, kind))
    return getattr(here, kind)[0]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.mesh.primitive_cube_add()
save("kits/parts/part.blend")
links = ("kits/kit.blend", "kits/parts/part.blend", "meshes"), ("art/a/level.blend", "kits/kit.blend", "objects")
for name, source, kind in links:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    save(name)
    linked = link(source, kind)
    bpy.context.scene.collection.objects.link(bpy.data.objects.new("Wall", linked) if kind == "meshes" else linked)
    save(name)
"""


def program(script):
    path = write(Path("bin/python"), f"#!/bin/sh\necho started >> {Path('starts').absolute()}\n{script}\n")
    path.chmod(0o755)
    return f"--blender={path}"


@pytest.mark.blender
@posix_only
def test_blender_starts_once_and_linked_libraries_count():
    subprocess.run([blender(), "-c", MAKE], capture_output=True, check=False)
    write(Path("art/broken.blend"), "BLENDER-v405 and no more")
    shutil.copy(EXPORTS / "shear.blend", "art")
    config(recipe("check-fit = true"))
    flag = program(f'exec "{blender()}" "$@"')
    status, codes = found(flag)
    assert (status, codes["art/broken.blend"], Path("starts").read_text()) == (1, ["bad-mesh-file"], "started\n")
    assert sorted(tree("out")) == ["out/a/level.json", "out/shear.json"]
    Path("art/broken.blend").unlink()
    assert (build(flag).status, Path("starts").read_text()) == (0, "started\n")
    for library in ("kits/kit.blend", "kits/parts/part.blend"):
        write(Path(library), Path(library).read_bytes() + b"\0")
    assert "kits/kit.blend changed and kits/parts/part.blend changed" in build("--check").out


@posix_only
@pytest.mark.parametrize(("script", "starts"), [("exit 1", 1), ("for n in 0 1; do mkdir $n && exit 1; done", 2)])
def test_blender_starts_again_only_after_dying_on_a_file(script, starts):
    config(recipe())
    for name in ("a.blend", "b.fbx", "c.obj"):
        model(f"art/{name}")
    assert found(program(script)) == (1, {"art/a.blend": ["build-failed"], "art/b.fbx": ["build-failed"]})
    assert (Path("starts").read_text().count("started"), list(tree("out"))) == (starts, ["out/c.json"])


def test_without_blender_the_other_models_are_built():
    config(recipe())
    model("art/a.blend")
    model("art/b.obj")
    assert (found("--blender=nowhere"), list(tree("out"))) == ((1, {"art/a.blend": ["build-failed"]}), ["out/b.json"])
