"""import-linter sees imports. This sees the other way into the engine: private attributes."""

import ast
from pathlib import Path

import jolt_assets_runtime

RUNTIME = Path(jolt_assets_runtime.__file__).parent


def test_only_the_door_reads_private_attributes_of_other_objects():
    paths = [path for folder in ("_verify", "_report") for path in (RUNTIME / folder).rglob("*.py")]
    readers = {
        path.relative_to(RUNTIME).as_posix()
        for path in paths
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Attribute) and node.attr.startswith("_") and not node.attr.startswith("__")
        if ast.unparse(node.value) != "self" and node.attr not in ("_replace", "_asdict")
    }
    assert readers == {"_verify/engine.py"}
