"""What verification and the report take from the library to find, check and write files."""

from jolt_assets._base.buffer_paths import BufferPathError
from jolt_assets._base.files import StrPath
from jolt_assets._base.findings import origin_details
from jolt_assets._base.formats import is_scenario
from jolt_assets._base.inputs import model_files, schema_files
from jolt_assets._base.parallel import in_order, job_count
from jolt_assets._base.writing.guard import Guard, Output
from jolt_assets._base.writing.kinds import written_by
from jolt_assets._check.discovery import Candidate, discover, file_identity
from jolt_assets._check.fix import UNWRITABLE_FILE, as_read, patch_for
from jolt_assets._check.policy import display_path, file_report
from jolt_assets._check.rules import heightfields, hulls, meshes
from jolt_assets._check.rules.scenarios import SCENARIO_IMPOSSIBLE, frame_rate
from jolt_assets._check.rules.structure import read_tree
from jolt_assets._check.rules.studio_schema import SCHEMA_VIOLATION
from jolt_assets._check.rules.tree import BodyView, Node
from jolt_assets._check.run import Run, validated_files
from jolt_assets._check.scenario_file import asset_path, read_scenario
from jolt_assets._check.source import IN_MEMORY, Source
from jolt_assets._format.jsontext.editing import Edit, edited, edits_for
from jolt_assets._format.jsontext.positions import pointer
from jolt_assets._format.serialization import document_bytes, lowest_version, plain
