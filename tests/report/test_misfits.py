"""The places where an asset does not fit its source model."""

import pytest

from jolt_assets import Config, convert
from jolt_assets_runtime import write_report
from tests.convert.modelling import Gltf, box, thing
from tests.report.reading import Page, box_of, report_of
from tests.support.documents import document, shape

pytestmark = pytest.mark.usefixtures("no_plotly_script")
# Too wide by 0.3 m on one side, and too low by 0.2 m.
ROUGH = document(shape(size=[1.3, 1, 0.8], position=[0.15, 0, -0.1]))


@pytest.fixture
def crate(tmp_path):
    return Gltf(thing("Crate", box((1, 1, 1)))).write(tmp_path / "asset.glb")


def test_walls_are_painted_on_the_shape_and_missing_collision_on_the_model(crate, tmp_path):
    page = report_of(tmp_path, ROUGH, sources=[crate])
    (wall,), (bare,) = page.parts("wall"), page.parts("bare")
    assert wall.dots[:, 0].min() > 0.53
    assert bare.dots[:, 2].min() > 0.33
    assert page.marked("invisible-wall").dots.tolist() == wall.dots.tolist()
    assert page.marked("missing-collision").dots.tolist() == bare.dots.tolist()
    assert "Does not fit" in page.text()


def test_the_tolerance_and_the_config_count(crate, tmp_path):
    assert "Fits " in report_of(tmp_path, ROUGH, sources=[crate], tolerance=0.4).text()
    page = report_of(tmp_path, ROUGH, sources=[crate], config=Config(ignore=["invisible-wall"]))
    assert (len(page.parts("wall")), len(page.parts("bare"))) == (0, 1)


def test_a_broken_asset_still_gets_its_model(crate, tmp_path):
    page = report_of(tmp_path, document(shape(size=[1, -1, 1])), sources=[crate])
    assert page.parts("source")
    assert "fit was not measured" in page.text()


def test_the_model_follows_a_document_to_its_props_origin(tmp_path):
    model = Gltf(thing("Crate", box(), at=(5, 2, 0))).write(tmp_path / "crate.glb")
    convert(model, tmp_path / "crate.json", origin="prop")
    result = write_report(tmp_path / "crate.json", output=tmp_path / "r.html", verify=False, sources=[model])
    page = Page(tmp_path / "r.html")
    assert result.findings == []
    assert box_of(page.parts("source")) == pytest.approx(box_of(page.parts("static")), abs=1e-5)
