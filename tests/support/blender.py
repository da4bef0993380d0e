"""The Blender that tests run."""

import os

import pytest


def blender():
    """Blender, or a Python that has bpy. Without one the test is skipped, unless CI insists on it."""
    if not (program := os.environ.get("JOLT_ASSETS_BLENDER")):
        stop = pytest.fail if os.environ.get("JOLT_ASSETS_REQUIRE_TOOLS") else pytest.skip
        stop("needs JOLT_ASSETS_BLENDER: the path of a Python that has bpy 4.5")
    return program
