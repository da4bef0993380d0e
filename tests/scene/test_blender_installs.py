"""Blender is found where people have it, and what a user names goes first."""

import os
from pathlib import Path

import pytest

from jolt_assets import Config, InputError, convert
from jolt_assets._scene import blender_installs
from jolt_assets._scene.blender_installs import find_blender

MODEL = Path(__file__).parents[1] / "data" / "blender" / "shear.blend"


@pytest.fixture(autouse=True)
def bare_machine(tmp_path, monkeypatch):
    monkeypatch.delenv("JOLT_ASSETS_BLENDER", raising=False)
    for name in ("PATH", "HOME", "USERPROFILE", "ProgramFiles", "ProgramFiles(x86)"):
        monkeypatch.setenv(name, str(tmp_path / name))
    own = [place for place in blender_installs._INSTALLS if not place[0].startswith("/")]
    monkeypatch.setattr(blender_installs, "_INSTALLS", own)


def install(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o755)
    return path


def test_the_highest_version_is_taken_and_a_leftover_folder_is_not(tmp_path):
    folder = tmp_path / "ProgramFiles" / "Blender Foundation"
    programs = [install(folder / f"Blender {version}" / "blender.exe") for version in ("3.6", "4.10", "4.2")]
    (folder / "Blender 5.0").mkdir()
    assert find_blender(None, MODEL) == programs[1]


def test_an_application_on_macos(tmp_path):
    program = install(Path.home() / "Applications/Blender.app/Contents/MacOS/Blender")
    assert find_blender(None, MODEL) == program


def test_a_second_steam_library(tmp_path):
    program = install(tmp_path / "Spiele ö/steamapps/common/Blender/blender.exe")
    listing = install(tmp_path / "ProgramFiles(x86)/Steam/steamapps/libraryfolders.vdf")
    library = str(tmp_path / "Spiele ö").replace("\\", "\\\\")
    listing.write_text(f'"libraryfolders"\n{{\n\t"1"\n\t{{\n\t\t"path"\t\t"{library}"\n\t}}\n}}\n', encoding="utf-8")
    assert find_blender(None, MODEL) == program


def test_the_order_of_what_names_it(tmp_path, monkeypatch):
    install(tmp_path / "ProgramFiles/Blender Foundation/Blender 4.5/blender.exe")
    on_path = install(tmp_path / "PATH" / ("blender.exe" if os.name == "nt" else "blender"))
    assert find_blender(Config().named_blender(), MODEL) == on_path
    configured = install(tmp_path / "project/tools/blender/blender.exe")
    (tmp_path / "project/jolt-assets.toml").write_text("blender = 'tools\\blender'")
    config = Config.find(tmp_path / "project")
    assert find_blender(config.named_blender(), MODEL) == configured
    own = install(tmp_path / "my own/blender.exe")
    monkeypatch.setenv("JOLT_ASSETS_BLENDER", f'"{own}"')
    assert find_blender(config.named_blender(), MODEL) == own
    assert find_blender(config.named_blender(on_path), MODEL) == on_path


def test_no_blender(tmp_path):
    with pytest.raises(InputError, match=r"not on PATH.*--blender.*JOLT_ASSETS_BLENDER"):
        convert(MODEL)
    for naming in ({"blender": tmp_path}, {"config": Config(blender=tmp_path)}):
        with pytest.raises(InputError, match="not a program"):
            convert(MODEL, **naming)
