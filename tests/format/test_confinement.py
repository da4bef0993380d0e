"""No file that names another can make us read outside its folder, or use a network.

A sound file waits outside, so a reader that followed the path would succeed. Sockets are replaced, so none is opened.
"""

import errno
import os
import shutil
import socket

import pytest

from jolt_assets import Config, InputError, convert, jcol, validate
from tests.convert.modelling import Gltf, box, thing
from tests.support.documents import cube, document, shape, write
from tests.support.scenarios import RIG, scenario


def by_document(folder, reference):
    path = write(folder / "asset.json", document(shape("convex", buffer=reference)))
    return [f"{finding.message} {finding.hint}" for finding in validate(path).findings]


def by_scenario(folder, reference):
    path = write(folder / "a.scenario.json", scenario(asset=reference))
    return [f"{finding.message} {finding.hint}" for finding in validate(path).findings]


def by_gltf(folder, reference):
    path = Gltf(thing("Crate", box())).write(folder / "model.gltf", reference)
    return [f"{finding.message} {finding.hint}" for finding in convert(path).findings]


def by_schema(folder, reference):
    config = Config(schemas=[write(folder / "studio.json", {"$ref": reference})])
    try:
        validate(write(folder / "asset.json", document()), config=config)
    except InputError as error:
        return [error.message]
    return []


WANTED = {
    by_document: lambda: jcol.encode(jcol.ConvexGeometry(cube())),
    by_scenario: RIG.read_bytes,
    by_gltf: lambda: Gltf(thing("Crate", box())).binary,
    by_schema: lambda: b"{}",
}
WAYS_OUT = [
    *(
        "../secret",
        "..\\secret",
        "./x/../../secret",
        "%2e%2e/secret",
        "..%2Fsecret",
        "..%5Csecret",
        "%252e%252e/secret",
    ),
    *("{path}", "file://{path}", "file:../secret", "C:secret", "C:\\secret", "\\\\?\\{path}", ".. /secret", "NUL"),
    *("\\\\files.invalid\\share\\secret", "//files.invalid/secret", "https://files.invalid/secret"),
]


@pytest.fixture(autouse=True)
def no_sockets(monkeypatch):
    attempts = []

    def refuse(*arguments, **_):
        attempts.append(arguments)
        raise OSError("this test has no network")

    for name in ("socket", "getaddrinfo", "gethostbyname", "create_connection"):
        monkeypatch.setattr(socket, name, refuse)
    yield
    assert attempts == []


@pytest.fixture(params=WANTED, ids=lambda reader: reader.__name__)
def refer(request, tmp_path):
    """Refer to a file from the folder `inside`, and give what was said against that."""
    (tmp_path / "inside").mkdir()
    write(tmp_path / "secret", WANTED[request.param]())
    return lambda reference: request.param(tmp_path / "inside", reference)


def test_no_spelling_of_a_path_leads_out(refer, tmp_path):
    assert [way for way in WAYS_OUT if not refer(way.format(path=(tmp_path / "secret").as_posix()))] == []
    shutil.copy(tmp_path / "secret", tmp_path / "inside")
    assert refer("secret") == []


def test_no_link_leads_out_or_shows_the_names_there(refer, tmp_path):
    try:
        for name, target in {"file": "../secret", "folder": "..", "loop": "loop"}.items():
            os.symlink(target, tmp_path / "inside" / name, target_is_directory=name == "folder")
    except OSError:
        pytest.skip("needs the right to make links")
    assert all(refer(reference) for reference in ("file", "folder/secret", "loop", "loop/secret"))
    (said,) = refer("folder/secrett")
    assert "secret" not in said.replace("secrett", "")


def test_a_folder_that_cannot_be_listed_is_not_said_to_lack_the_file(refer, tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(errno.EACCES, "Permission denied")

    shutil.copy(tmp_path / "secret", tmp_path / "inside")
    monkeypatch.setattr(os, "listdir", refuse)
    assert refer("secret") == []


def test_an_obj_opens_no_other_file(tmp_path):
    solid = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n"
    write(tmp_path / "secret.obj", "o Secret\n" + solid)
    libraries = "mtllib ../secret.obj https://files.invalid/a.mtl\nshadow_obj ../secret.obj\n"
    result = convert(write(tmp_path / "inside" / "a.obj", libraries + solid))
    assert [shape.name for shape in result.documents[0].shapes] == ["a"]
    (finding,) = convert(write(tmp_path / "inside" / "a.obj", "call ../secret.obj\n" + solid)).findings
    assert "would read another file" in finding.message
