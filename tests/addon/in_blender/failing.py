"""Stages in which a stand-in for the command is missing, unusable or slow."""

import json
import os
import sys
import time

from kit import module, new_scene, ops, preferences, refusal, sidebar


def _stand_in(folder, name, code):
    (program := folder / name).write_text(f"#!{sys.executable}\nimport sys\n{code}\n", encoding="utf-8")
    program.chmod(0o755)
    return str(program)


def an_unusable_command_is_explained(folder):
    def answering(protocol, version):
        return _stand_in(folder, f"v{version}", f"print({json.dumps({'protocol': protocol, 'version': version})!r})")

    commands = {
        "missing": "",
        "misspelt": str(folder / "nothing"),
        "released": _stand_in(folder, "released", "sys.exit(\"Error: No such command 'blender-request'.\")"),
        "broken": _stand_in(folder, "broken", "import no_such_package"),
        "old": answering(0, "0.0.9"),
        "new": answering(999, "9.0.0"),
    }
    new_scene()
    path, os.environ["PATH"] = os.environ["PATH"], str(folder / "empty")
    messages = {}
    try:
        for name, command in commands.items():
            preferences().command = command
            messages[name] = refusal(ops.check)
            assert any(len(text) > 40 and text in messages[name] for text in sidebar().texts)
    finally:
        os.environ["PATH"], preferences().command = path, ""
    return messages


def cancelling_stops_all_that_was_started(folder):
    beat = folder / "beat"
    child = f"import time\nwhile True: open({str(beat)!r}, 'a').write('.'); time.sleep(0.02)"
    preferences().command = _stand_in(
        folder, "slow", f"import subprocess; subprocess.run([sys.executable, '-c', {child!r}])"
    )
    job = module("client.command").Job("check")
    preferences().command = ""
    while not (beat.exists() or job.is_done):
        time.sleep(0.02)
    job.close()
    time.sleep(0.1)
    beats = beat.read_text()
    time.sleep(0.2)
    assert beat.read_text() == beats
    assert not job.folder.exists()


STAGES = (an_unusable_command_is_explained, cancelling_stops_all_that_was_started)
