#!/usr/bin/env bash
# A step of action.yml: installs the action's own checkout into a venv that nothing else in the job sees.
set -euo pipefail

# One venv for each checkout, so that a job which uses the action twice installs it once.
checkout=$(printf '%s' "$GITHUB_ACTION_PATH" | cksum)
venv="$RUNNER_TEMP/jolt-assets-${checkout%% *}"
python="$venv/bin/python"
if [[ $RUNNER_OS == Windows ]]; then
    python="$venv/Scripts/python.exe"
fi

if [[ ! -f $venv/complete ]]; then
    # These are meant for the job's own Python.
    unset PYTHONHOME PYTHONPATH PIP_USER PIP_TARGET PIP_PREFIX PIP_CONSTRAINT PIP_REQUIRE_HASHES
    "$JOLT_PYTHON" -I -m venv --clear "$venv"
    "$python" -I -m pip install --quiet --disable-pip-version-check --no-compile "$GITHUB_ACTION_PATH"
    touch "$venv/complete"
fi
echo "python=$python" >>"$GITHUB_OUTPUT"
