"""Converting the stale models, on every core."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace

from jolt_assets._base.errors import InputError
from jolt_assets._base.files import StrPath
from jolt_assets._base.formats import READ_BY_BLENDER
from jolt_assets._base.inputs import used_by_model
from jolt_assets._base.parallel import in_order
from jolt_assets._convert.tuning.file import read_tuning
from jolt_assets._project.building.digests import LFS_POINTER
from jolt_assets._project.building.findings import failure
from jolt_assets._project.building.ledger import Key, Ledger
from jolt_assets._project.building.lock import Entry
from jolt_assets._project.building.making import Order, crashed, make
from jolt_assets._project.building.placing import Delivery, Placer
from jolt_assets._project.building.project import Project, Task
from jolt_assets._project.building.survey import Model, own_inputs
from jolt_assets._scene.blender_process import Dump, Request, dumped
from jolt_assets._version import __version__

_IMAGES = (".png", ".jpg", ".jpeg", ".webp", ".avif", ".ktx2", ".dds", ".tga", ".tif", ".tiff", ".bmp", ".exr")
_SECONDS_PER_MODEL = 0.01  # the least that converting one takes
_SECONDS_PER_AUTOMATIC_COLLIDER = 1.5

Dumps = dict[Key, dict[Request, Dump]]
"""What Blender read, for each model that needs it."""


@contextmanager
def read_in_blender(project: Project, models: list[Model], blender: StrPath | None) -> Iterator[Dumps]:
    """Start Blender once for all the models that need it. If there is no Blender, each of them gets a finding."""
    requests = {}
    for model in models:
        task = model.task
        is_fetched = project.digests.of(task.source) != LFS_POINTER
        if task.model.suffix.lower() in READ_BY_BLENDER and is_fetched:
            up = (task.recipe.options | read_tuning(task.model).options).get("up")
            requests[task.key] = Request.of(task.model, up)
    with ExitStack() as stack:
        try:
            dumps = stack.enter_context(dumped(list(requests.values()), project.config.named_blender(blender)))
        except InputError as error:
            for model in (model for model in models if model.task.key in requests):
                is_about_a_model = error.context in (request.path for request in requests.values())
                model.findings.append(
                    failure(model.task.model, InputError(error.code, error.message) if is_about_a_model else error)
                )
            requests = {}
        yield {key: {request: dumps[request]} for key, request in requests.items()}


def convert_all(
    project: Project,
    ledger: Ledger,
    models: list[Model],
    dumps: Dumps,
    *,
    force: bool,
    jobs: int,
    on_progress: Callable[[int, int], None],
) -> None:
    """Convert the models that are stale and have no finding yet, and write what they give."""
    stale = [model for model in models if model.is_stale and not model.findings]
    orders = [
        Order(task, project.path(task.target), project.config, dumps.get(task.key, {}))
        for task in (model.task for model in stale)
    ]
    entries = [_new_entry(project, order.task, order.dumps) for order in orders]
    placer = Placer(project, ledger, models, force=force)
    on_progress(0, len(stale))
    seconds = sum(_expected_seconds(order.task) for order in orders)
    with closing(in_order(make, orders, jobs, seconds, if_fatal=crashed)) as results:
        for done, (model, made, entry) in enumerate(zip(stale, results, entries, strict=True), 1):
            placer.add(Delivery(model, made, _unless_saved_since(project, entry)))
            on_progress(done, len(stale))
    placer.finish()


def _new_entry(project: Project, task: Task, dumps: dict[Request, Dump]) -> Entry:
    named = [path for path in used_by_model(task.model) if path.suffix.lower() not in _IMAGES]
    named += (library for dump in dumps.values() for library in dump.libraries())
    inputs = own_inputs(project.digests, task) | {
        name: project.digests.of(name) for name in sorted(map(project.name, named))
    }
    options = dict(sorted(task.recipe.options.items()))
    return replace(task.blank_entry(), version=__version__, options=options, inputs=inputs)


def _unless_saved_since(project: Project, entry: Entry) -> Entry:
    """Return an entry without trust in the inputs that were saved during the build: either state may have been read."""
    inputs = {name: was if project.digests.now(name) == was else "unknown" for name, was in entry.inputs.items()}
    return replace(entry, inputs=inputs)


def _expected_seconds(task: Task) -> float:
    is_automatic = task.recipe.options.get("shape") in ("auto", "decompose")
    return _SECONDS_PER_AUTOMATIC_COLLIDER if is_automatic else _SECONDS_PER_MODEL
