"""What the runtime takes from the library to answer the add-on."""

from jolt_assets._addon import PROTOCOL
from jolt_assets._addon.colliders import fit_colliders, measure_colliders
from jolt_assets._addon.open_scene import OpenScene, config_above
from jolt_assets._addon.sketches import Sketch, sketches_of
from jolt_assets._convert.objects.marks import owner_names, without_mark
from jolt_assets._convert.objects.roles import UNMARKED
from jolt_assets._convert.steps import draft_conversion
from jolt_assets._convert.tuning.origins import Origins
from jolt_assets._scene.names import PREFIX
