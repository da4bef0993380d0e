"""Small projects to build."""

import json
from pathlib import Path

from tests.support.cli import cli
from tests.support.documents import write

LOCK = Path("jolt-assets.lock")


def model(path, size=1, props=("Rock",)):
    """An OBJ with a tetrahedron for each prop."""
    faces = "f -4 -2 -3\nf -4 -3 -1\nf -4 -1 -2\nf -3 -2 -1\n"
    text = (
        f"o {name}\nv {x} 0 0\nv {x + size} 0 0\nv {x} 1 0\nv {x} 0 1\n{faces}"
        for x, name in zip(range(0, 1000, 10), props, strict=False)
    )
    return write(Path(path), "".join(text))


def recipe(more="", source="art/**/*", output="out"):
    return f'[[build]]\nsource = "{source}"\noutput = "{output}"\n{more}\n'


def config(*parts):
    write(Path("jolt-assets.toml"), "\n".join(parts))


def project(*names, more='as = "convex"\ncook = true'):
    """A built project with these models."""
    config(recipe(more))
    for size, name in enumerate(names, 1):
        model(f"art/{name}.obj", size)
    assert build().status == 0


def build(*flags):
    return cli("build", "--jobs=1", *flags)


def found(*flags):
    """The exit status, and the codes of each file's errors and warnings."""
    outcome = build("--format=json", *flags)
    codes = {
        file["path"]: [finding["code"] for finding in file["findings"] if finding["severity"] != "note"]
        for file in outcome.json["files"]
    }
    return outcome.status, {path: codes for path, codes in codes.items() if codes}


def built(*flags):
    """The models that a build converts."""
    return [line.partition(" -> ")[0] for line in build(*flags).out.splitlines() if " -> " in line]


def tree(folder="."):
    files = (path for path in Path(folder).rglob("*") if path.is_file() and ".git" not in path.parts)
    return {path.as_posix(): path.read_bytes() for path in files}


def edit(path, change, **layout):
    data = json.loads(Path(path).read_bytes())
    change(data)
    Path(path).write_text(json.dumps(data, indent=1, **layout))


def set_friction(data):
    data.setdefault("body", {})["friction"] = 0.93
