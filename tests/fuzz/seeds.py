"""Sound files for each target to start from."""

import json
import struct
import tempfile
from pathlib import Path

import numpy as np

from jolt_assets import Document, export, jcol
from tests.convert.modelling import EXPORTS, Gltf, box, capsule, grid, thing
from tests.convert.omi import every_spelling
from tests.scene.test_plain_readers import FACET, OBJ, ply
from tests.support import documents, scenarios
from tests.support.cli import ROOT

DATA = ROOT / "tests" / "data"
LARGEST = 20_000  # bytes

CONFIG = """# For the whole project
strict = true
profile = "upstream"
select = ["thin-hull", "unknown-field"]
ignore = ['duplicate-key']
exclude = ["build/**", 'old\\*.json', "**/[a-c]?/**/x"]
schemas = ["studio.schema.json"]
mirror-x = false

[per-path-ignores]
"props/*.json" = ["thin-hull"]
"""
STUDIO_SCHEMA = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "$id": "https://studio.invalid/schemas/asset.json",
    "required": ["name"],
    "properties": {
        "name": {"type": "string", "pattern": "^[a-z]+$", "description": "Lower case.", "format": "date"},
        "version": {"anyOf": [{"const": 2}, {"multipleOf": 2, "maximum": 2}]},
        "shapes": {"items": {"$ref": "#/$defs/shape"}, "uniqueItems": True},
        "format": {"$ref": "parts/text.json#/$defs/text"},
    },
    "$defs": {"shape": {"if": {"required": ["size"]}, "then": {"patternProperties": {"^s": {"minItems": 4}}}}},
}


def files(*endings, folder=DATA):
    """The small files in or below a folder. Data that another test adds becomes a seed by itself."""
    paths = sorted(path for path in folder.rglob("*") if path.suffix.lower() in endings)
    return [path.read_bytes() for path in paths if path.stat().st_size <= LARGEST]


def _encoded(*values):
    return [json.dumps(value).encode() for value in values]


def buffers():
    hull, mesh = jcol.ConvexGeometry(documents.cube()), jcol.MeshGeometry(documents.cube(), documents.CUBE_TRIANGLES)
    return [jcol.encode(hull), jcol.encode(mesh), *files(".jcol")]


def json_texts():
    return [
        b'{"a": [1, -2.5e3, true, null, {"b~/": "\\u00e9\\n\\ud83d"}], "": {}, "c": [[], [[]]]}',
        b'{\r\n\t"a": 1, // one\r\n\t"a": [NaN, -Infinity,], /* "two" [ */\r\t"\xc3\xa9": "#",\n}',
        b"[" * 64 + b"]" * 64,
        (DATA / "frozen" / "v1.json").read_bytes(),
    ]


def assets():
    full = documents.everything()
    full["bodies"][0]["shapes"] += [documents.shape(kind) for kind in ("capsule", "tapered_cylinder", "convex")]
    small = [documents.document(documents.shape(kind)) for kind in documents.SHAPES]
    small += [documents.document(controls=[control]) for control in full["controls"]]
    small += [documents.document(bodies=[documents.body()], joints=[joint]) for joint in full["joints"]]
    small += [documents.document(documents.shape("convex", buffer="buffers/cube.jcol"))]
    return _encoded(full, *small)


def scenario_files():
    """The frozen scenario has every action and expectation. Here it is brief enough to run, whole and in parts."""
    whole = scenarios.frozen()
    for owner in (whole, *whole["actions"], *whole["expectations"]):
        owner |= {name: owner[name] / 20 for name in ("duration", "at", "until") if name in owner}
        if "at" not in owner and owner is not whole:  # it counts events, so it needs a span of a step or more
            owner |= {"after": 0, "until": whole["duration"]}
    drops = [action for action in whole["actions"] if action["type"] == "drop"]
    others = [action for action in whole["actions"] if action not in drops]
    parts = [
        {**whole, "actions": drops + others[start::6], "expectations": whole["expectations"][start::6]}
        for start in range(6)
    ]
    return _encoded(whole, scenarios.scenario(), *parts)


def configs():
    return [CONFIG.encode(), b"strict = false\r\n", b'per-path-ignores = {"a" = ["thin-hull"]}']


def studio_schemas():
    return _encoded(STUDIO_SCHEMA, {**STUDIO_SCHEMA, "$schema": "http://json-schema.org/draft-04/schema#"})


def gltf_files():
    panel = Gltf(thing("UBX_A", box(), thing("B", box(), type="lever")))
    props = Gltf(thing("C", capsule(0.1, 0.5, 6), shape="convex", motion="dynamic"), thing("D", grid(np.eye(4))))
    with tempfile.TemporaryDirectory() as folder:
        models = [(model, Path(folder, name)) for model in (panel, props, _rare_gltf()) for name in ("a.gltf", "a.glb")]
        made = [model.write(path).read_bytes() for model, path in models]
    return [*made, (EXPORTS / "ngons.gltf").read_bytes(), *files(".glb")]


def _rare_gltf():
    """What Blender does not write: sparse, strided and quantised data, strips, morphs, skins and instances."""
    model = Gltf(thing("A", box()))
    position = model.accessor((box()[0] * 1000).astype("<i2"), normalized=True)
    model.json["bufferViews"][-1]["byteStride"] = 6
    sparse = {
        "count": 1,
        "indices": {"bufferView": model.view(b"\2"), "componentType": 5121},
        "values": {"bufferView": model.view(np.ones(3, "<f4").tobytes())},
    }
    offsets = model.append("accessors", {"componentType": 5126, "type": "VEC3", "count": 8, "sparse": sparse})
    parts = [
        {"attributes": {"POSITION": position}, "mode": mode, "targets": [{"POSITION": offsets}]} for mode in (5, 6)
    ]
    mesh = model.append("meshes", {"primitives": parts, "weights": [0.5]})
    instances = {"attributes": {"TRANSLATION": model.accessor(np.eye(3, dtype="<f4"))}}
    node = {"mesh": mesh, "scale": [1, -1, 2], "rotation": [0, 0, 0, 1], "translation": [1, 0, 0]}
    model.json["scenes"][0]["nodes"] += [
        model.append("nodes", {**node, "extensions": {"EXT_mesh_gpu_instancing": instances}})
    ]
    attributes = {"JOINTS_0": np.eye(8, 4, dtype="u1"), "WEIGHTS_0": np.full((8, 4), 0.25, "<f4")}
    model.json["meshes"][0]["primitives"][0]["attributes"] |= {
        name: model.accessor(values) for name, values in attributes.items()
    }
    inverse_binds = model.accessor(np.tile(np.eye(4, dtype="<f4").ravel(), (2, 1)), type="MAT4")
    model.json["skins"] = [{"joints": [0, 1], "inverseBindMatrices": inverse_binds}]
    model.json["nodes"][0]["skin"] = 0
    model.json["extensionsRequired"] = ["KHR_mesh_quantization"]
    return model


def physics_files(physics="khr"):
    """Our exports of one kind of record each, also without the extras, as another tool would write them."""
    full = documents.everything()
    body, plain = documents.body(), documents.document
    parts = [plain(bodies=[body], joints=[joint], layers=full["layers"]) for joint in full["joints"]]
    parts += [plain(documents.shape(kind)) for kind in documents.SHAPES]
    parts += [plain(controls=full["controls"][:1], bodies=[documents.body(motion="kinematic", sensor=True)])]
    exports = [export(Document.model_validate(part), physics=physics).content for part in parts]
    return [variant for data in exports for variant in (_without_extras(data), data)]


def omi_files():
    with tempfile.TemporaryDirectory() as folder:
        spellings = [model.write(Path(folder) / "model.glb").read_bytes() for model in every_spelling()]
    return [*spellings, *physics_files("omi")]


def _without_extras(glb):
    end = 20 + int.from_bytes(glb[12:16], "little")
    text = json.dumps(
        json.loads(glb[20:end], object_hook=lambda part: {n: v for n, v in part.items() if n != "extras"})
    )
    chunk = (text + " " * (-len(text) % 4)).encode()
    return (
        struct.pack("<4sIII4s", b"glTF", 2, 20 + len(chunk) + len(glb[end:]), len(chunk), b"JSON") + chunk + glb[end:]
    )


def obj_files():
    groups = "v 0 0 0 1\nv 1 0 0\nv 1 1 0\nv 0 1 1 1 0 0\nvt 0 0\ng a b\nf -1/1 -2/1 \\\n-3/1 -4/1\ng UCX_c\nl 1 2\n"
    return [OBJ.encode(), groups.encode(), *(data for data in files(".obj") if len(data) < LARGEST / 4)]


def stl_files():
    two = f"solid a\n{FACET}{FACET}endsolid a\nsolid UCX_b\n{FACET}endsolid"
    return [two.encode(), *(data for data in files(".stl") if len(data) < LARGEST / 4)]


def ply_files():
    made = [ply(form) for form in ("ascii", "binary_big_endian", "binary_little_endian")]
    return [*made, *(data for data in files(".ply") if len(data) < LARGEST / 4)]
