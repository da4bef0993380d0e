"""Moving the findings about a property that came from the model's `.toml` to its line there."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from jolt_assets._base.convert_options import OPTIONS
from jolt_assets._base.findings import Finding
from jolt_assets._base.toml_text import KeyPath
from jolt_assets._convert.tuning.file import BAD_TUNING, UNUSED_TUNING, Tuning
from jolt_assets._convert.tuning.tables import Setting
from jolt_assets._scene.names import PREFIX
from jolt_assets.models import BodyOptions

_PROPERTY = re.compile(rf"\b{PREFIX}([\w-]+)")
_ABOUT_BLENDER = re.compile("Custom Properties|the cog|custom properties")
_INSTEAD = {"as": " One object takes `shape`.", "density": " One object takes `mass`."}


def place_in_tuning(
    findings: Iterable[tuple[str, Finding]], tuning: Tuning, tuned: Mapping[str, Mapping[str, Setting]]
) -> list[Finding]:
    """Return the findings about the model, then those about its `.toml` by line. Each comes with its object's label.

    A message about a property names it. A pattern's setting is reported once, and as unused only if no object uses it.
    """
    on_model = []
    by_setting: defaultdict[tuple[KeyPath, str], dict[str, Finding]] = defaultdict(dict)
    for label, finding in findings:
        settings = tuned.get(label, {})
        if setting := next(filter(None, map(settings.get, _PROPERTY.findall(finding.message))), None):
            by_setting[setting.keys, finding.code].setdefault(label, finding)
        else:
            on_model.append(finding)
    uses = Counter(setting.keys for settings in tuned.values() for setting in settings.values())
    on_tuning = list(tuning.findings)
    for (keys, code), by_label in by_setting.items():
        first = next(iter(by_label.values()))
        message = _PROPERTY.sub(r"`\1`", first.message)
        hint = BAD_TUNING.hint if _ABOUT_BLENDER.search(first.hint) else _PROPERTY.sub(r"`\1`", first.hint)
        if code == "unused-property" and (option := _option_named(keys)):
            message = f"`{keys[-1]}` is an option of the whole model, and has no effect under an object"
            hint = f"Move it under [options].{_INSTEAD.get(option, '')}"
        placed = tuning.finding(UNUSED_TUNING, keys, message, hint)
        if code != "unused-property":
            on_tuning.append(replace(placed, code=code, severity=first.severity, basis=first.basis))
        elif len(by_label) == uses[keys]:
            on_tuning.append(placed)
    return [*on_model, *sorted(on_tuning, key=lambda finding: finding.line or 0)]


def _option_named(keys: KeyPath) -> str | None:
    """Return the option that a key directly under an object names, unless a property has that name too."""
    name = keys[-1].replace("_", "-")
    return name if len(keys) == 3 and name in OPTIONS and name not in BodyOptions.model_fields else None
