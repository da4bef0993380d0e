import pytest


@pytest.fixture
def no_plotly_script(monkeypatch):
    """Spares a test that opens no browser the writing and parsing of five megabytes."""
    monkeypatch.setattr("jolt_assets_runtime._report.run._plotly_script", lambda: "")
