"""One request of the add-on, and its answer.

Both are JSON objects with a `protocol`. An answer always has the `version` too, and has an `error` if the work could
not be done. A request's `action` names one of `_ACTIONS`, whose arguments are its other fields.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from typing import Any

import jolt_assets
from jolt_assets import InputError, JoltAssetsError
from jolt_assets._addon.toolkit import PROTOCOL, OpenScene, config_above, fit_colliders, measure_colliders
from jolt_assets_runtime._addon.findings import listed_findings, unmarked_meshes
from jolt_assets_runtime._addon.survey import survey

Answer = dict[str, Any]


def answer(text: bytes) -> Answer:
    """Return the answer to a request. One of another protocol gets only ours, for the add-on to explain."""
    head = {"protocol": PROTOCOL, "version": jolt_assets.__version__}
    try:
        request = _parsed(text)
        if request.pop("protocol", None) != PROTOCOL:
            raise InputError("bad-option", f"the request is not of protocol {PROTOCOL}")
        if (action := _ACTIONS.get(request.pop("action", None))) is None:
            raise InputError("bad-option", "the command does not know this request. Update jolt-assets")
        if "scene" in request:
            request["scene"] = OpenScene(**request["scene"])
        return head | action(Path(request.pop("folder")), **request)
    except JoltAssetsError as error:
        return head | {"error": str(error).replace("with --force", "by ticking Force")}


def _parsed(text: bytes) -> dict[str, Any]:
    try:
        return dict(json.loads(text))
    except (ValueError, TypeError):
        raise InputError("bad-option", "the request is no JSON object") from None


def _check(folder: Path, scene: OpenScene) -> Answer:
    from jolt_assets_runtime._verify.model import verify_model

    conversion, reports = verify_model(scene.model, scene.config, scene.recipe, blender=scene.blender, cook=False)
    findings = listed_findings([*conversion.findings, *(one for file in reports for one in file.findings)])
    return {"findings": findings, "unmarked": unmarked_meshes(conversion.objects)}


def _export(folder: Path, scene: OpenScene, output: str, cook: bool, force: bool) -> Answer:
    draft = scene.write(Path(output), cook=cook or None, force=force)
    return {
        "findings": listed_findings(draft.log.findings()),
        "unmarked": unmarked_meshes(draft.log.outcomes()),
        "written": [*map(str, draft.output.files)],
    }


def _import(folder: Path, source: str, original: str | None) -> Answer:
    model = folder / "asset.glb"
    result = jolt_assets.export(source, model, config=config_above(original, source))
    findings = (one for one in result.findings if one.code != "extras-only")  # Blender reads just those extras
    return {"findings": listed_findings(findings), "model": str(model)}


def _report(folder: Path, scene: OpenScene) -> Answer:
    from jolt_assets_runtime._report.run import write_report

    assets, page = folder / "assets", folder / "report.html"
    draft = scene.write(assets)
    if draft.output.paths:
        options = draft.options
        reading = {name: getattr(options, name) for name in ("up", "scale", "mirror_x", "hints", "blender")}
        with chdir(assets):  # so that the page names each asset without the temporary folder
            write_report(
                *(path.name for path in draft.output.paths),
                output=page,
                config=scene.config,
                sources=[scene.model],
                **reading,
            )
    return {"findings": listed_findings(draft.log.findings()), "page": str(page) if draft.output.paths else None}


_ACTIONS: dict[str | None, Callable[..., Answer]] = {
    "greet": lambda folder: {},
    "survey": lambda folder, scene: survey(scene),
    "fit": lambda folder, scene, objects, **options: fit_colliders(scene, objects, **options),
    "measure": lambda folder, scene, objects, **options: measure_colliders(scene, objects, **options),
    "check": _check,
    "export": _export,
    "import": _import,
    "report": _report,
}
