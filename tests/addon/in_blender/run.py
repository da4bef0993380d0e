"""Install the add-on and run every stage. Run with a Python that has bpy, and the zip and a folder as arguments.

It writes `stages.json` there: for each stage what it returned, or the traceback that it failed with.
"""

import json
import os
import sys
import traceback
from pathlib import Path

import bpy


def main(archive, folder, *wanted):
    folder = Path(folder)
    bpy.ops.extensions.package_install_files(filepath=archive, repo="user_default", enable_on_install=True)
    import asking
    import authoring
    import failing

    results = {}
    for stage in (*authoring.STAGES, *asking.STAGES, *failing.STAGES):
        if stage.__name__ in wanted or not wanted:
            try:
                results[stage.__name__] = {"facts": stage(folder)}
            except Exception:
                results[stage.__name__] = {"failure": traceback.format_exc()}
    (folder / "stages.json").write_text(json.dumps(results), encoding="utf-8")
    os._exit(0)  # bpy can crash on its way out


main(*sys.argv[1:])
