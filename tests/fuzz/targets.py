"""Each reader, with its oracle, seeds, mutator and dictionary."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from tests.fuzz import mutation, oracles, seeds
from tests.support.cli import ROOT


@dataclass(frozen=True)
class Target:
    check: Callable
    seeds: Callable
    mutate: Callable
    words: tuple[str, ...]
    endings: tuple[str, ...]
    """Of the files that a folder of more seeds is searched for."""


def _words(*groups):
    return tuple(word for group in groups for word in group.split())


def _names_in_schema(name):
    """The names of a format's fields, and the values of its choices."""
    compact = json.dumps(json.loads((ROOT / "schemas" / name).read_bytes()))
    return tuple(sorted(set(re.findall(r'"([a-z_]+)"', compact))))


def _json_target(check, make_seeds, names):
    return Target(check, make_seeds, partial(mutation.json_text, values=names), _JSON + names, (".json",))


def _model_target(endings, make_seeds, mutate, words):
    return Target(partial(oracles.model, endings[0]), make_seeds, mutate, words, endings)


_JSON = _words('{ } [ ] , : " \\" \\u0000 \\ud83d // /* */ # null true NaN -Infinity 1e999 -0 “ <<<<<<<')
_TOML = _words("strict profile select ignore exclude schemas mirror-x [per-path-ignores] = [ ] ''' \\u0000 \\n **/ ../")
_SCHEMA = _words(
    "$ref $id $schema $anchor $dynamicRef $defs # #/$defs/shape allOf oneOf not enum type contains prefixItems",
    "additionalProperties unevaluatedProperties dependentSchemas propertyNames pattern format regex ( file:///a //[",
)
_MARKS = _words("UCX_ UBX_ USP_ UCP_ -col -convcolonly -rigid .001")
_GLTF = _MARKS + _words(
    "byteStride byteOffset bufferView normalized sparse mode targets weights matrix skin scene children camera uri",
    "SCALAR VEC3 VEC4 MAT4 POSITION TRANSLATION ROTATION SCALE extras extensions data:;base64, %2e%2e/ ngons.bin",
    "jolt_shape jolt_type jolt_motion jolt_mass jolt_axis convex box sphere capsule heightfield dynamic button knob",
)
_PHYSICS = _words(
    "motion collider trigger joint geometry shape node mesh convexHull nodes physicsMaterial collisionFilter scale",
    "isKinematic mass centerOfMass inertiaDiagonal inertiaOrientation linearVelocity gravityFactor connectedNode",
    "limits drives linearAxes angularAxes min max stiffness damping maxForce positionTarget velocityTarget force",
    "sphere box capsule cylinder plane radiusTop sizeX doubleSided collideWithSystems jolt_id jolt_end_of jolt_joint",
)
_OMI = _PHYSICS + _words(
    "OMI_physics_body OMI_physics_shape OMI_physics_joint OMI_collider colliders constraints nodeA nodeB lowerLimit",
    "type static kinematic dynamic rigid character vehicle convex hull trimesh radius height isTrigger inertiaTensor",
)
_OBJ = _MARKS + _words("v vt vn f fo o g l p s usemtl mtllib curv surf / // # \\ -1 1e-9")
_STL = _MARKS + _words("solid endsolid facet normal outer loop vertex endloop endfacet color")
_PLY = _words(
    "ply format ascii binary_little_endian binary_big_endian element property list end_header comment obj_info vertex",
    "face edge tristrips vertex_indices vertex_index char uchar short ushort int uint float double int8 float64 x y z",
)

TARGETS = {
    "jcol": Target(oracles.buffer, seeds.buffers, mutation.jcol, _words("JCOL ?JCOL \x89JCOL"), (".jcol",)),
    "json": Target(oracles.json_positions, seeds.json_texts, mutation.text, _JSON, (".json",)),
    "document": _json_target(oracles.asset, seeds.assets, _names_in_schema("jolt-asset-v3.schema.json")),
    "scenario": _json_target(oracles.scenario, seeds.scenario_files, _names_in_schema("jolt-scenario-v1.schema.json")),
    "config": Target(oracles.config, seeds.configs, mutation.text, _TOML, (".toml",)),
    "schema": _json_target(oracles.studio_schema, seeds.studio_schemas, _SCHEMA),
    "gltf": _model_target((".glb", ".gltf"), seeds.gltf_files, partial(mutation.gltf, values=_GLTF), _GLTF),
    "physics": _model_target((".glb",), seeds.physics_files, partial(mutation.gltf, values=_PHYSICS), _PHYSICS),
    "omi": _model_target((".glb", ".gltf"), seeds.omi_files, partial(mutation.gltf, values=_OMI), _OMI),
    "obj": _model_target((".obj",), seeds.obj_files, mutation.text, _OBJ),
    "stl": _model_target((".stl",), seeds.stl_files, mutation.text, _STL),
    "ply": _model_target((".ply",), seeds.ply_files, mutation.text, _PLY),
}
