"""A world's settings, which it takes from one source only."""

from __future__ import annotations

from typing import NamedTuple

from pydantic import ValidationError

from jolt_assets import Document
from jolt_assets.models import Settings
from jolt_assets_runtime._engine import arguments as check
from jolt_assets_runtime._engine.errors import InvalidOperationError, InvalidValueError


class WorldSettings(NamedTuple):
    """The settings in force, and where they came from."""

    values: Settings
    source: str | None = None
    """Words for messages. None while the values are the defaults."""
    asset_id: str | None = None

    @staticmethod
    def given(values: Settings | None) -> WorldSettings:
        """Return the settings of a world that was made with these values, or with none."""
        if values is None:
            return WorldSettings(Settings())
        return WorldSettings(_checked_copy(values), "the call that made it")

    @property
    def fixed_step(self) -> float:
        return 1 / self.values.fixed_frame_rate

    def with_asset(self, document: Document) -> WorldSettings:
        """Return the settings that the world has once an asset is in it. Raises if that is a second source."""
        if document.settings is None:
            return self
        values = _checked_copy(document.settings)
        asset_id = document.configuration_id.lower()
        if self.source is None:
            return WorldSettings(values, f"the asset {document.name or document.configuration_id}", asset_id)
        if (asset_id, values) != (self.asset_id, self.values):
            message = f"the asset has settings, but the world already took its own from {self.source}"
            raise InvalidOperationError("second-settings", message, document.name or "")
        return self


def _checked_copy(settings: Settings) -> Settings:
    """Return a checked copy of settings. A model checks its values when it is made, but not when one is assigned."""
    if not isinstance(settings, Settings):
        raise check.bad_value("settings", "a jolt_assets.models.Settings", settings)
    try:
        return Settings.model_validate(vars(settings))
    except ValidationError as error:
        first = error.errors()[0]
        raise InvalidValueError("bad-value", first["msg"].lower(), f"settings.{first['loc'][0]}") from None
