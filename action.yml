name: jolt-assets
description: Validate or verify Jolt Physics assets, or check that they are built, with annotations and SARIF.
branding:
  icon: box
  color: orange

inputs:
  paths:
    description: Files, folders or patterns, one to a line. For build, the project's folder.
    default: .
  command:
    description: validate; verify, which simulates the assets too; or build, which runs build --check.
    default: validate
  strict:
    description: true to fail on warnings, or false not to. Left out, the config decides.
    default: ""
  profile:
    description: default or upstream. Left out, the config decides.
    default: ""
  config:
    description: A config file to use in place of the nearest jolt-assets.toml above all the paths.
    default: ""
  args:
    description: More arguments, one to a line, such as --ignore=thin-hull.
    default: ""
  sarif-file:
    description: Where to write the findings as SARIF. Empty writes none.
    default: jolt-assets.sarif
  working-directory:
    description: The folder that the repository is checked out in. All paths start there.
    default: .

outputs:
  sarif-file:
    description: The SARIF file's absolute path. Empty if the check could not be completed.
    value: ${{ steps.check.outputs.sarif-file }}
  exit-status:
    description: 0 clean, 1 errors (or warnings, if strict), 2 could not run.
    value: ${{ steps.check.outputs.exit-status }}

# Inputs reach the scripts only through `env`, where no quote or `$(...)` in them can run.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.11"
        update-environment: false # the job's own Python stays first on PATH

    - id: install
      shell: bash
      env:
        JOLT_PYTHON: ${{ steps.python.outputs.python-path }}
      run: bash "$GITHUB_ACTION_PATH/.ci/action-install.sh"

    - id: check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        JOLT_PYTHON: ${{ steps.install.outputs.python }}
        JOLT_PATHS: ${{ inputs.paths }}
        JOLT_COMMAND: ${{ inputs.command }}
        JOLT_STRICT: ${{ inputs.strict }}
        JOLT_PROFILE: ${{ inputs.profile }}
        JOLT_CONFIG: ${{ inputs.config }}
        JOLT_ARGS: ${{ inputs.args }}
        JOLT_SARIF_FILE: ${{ inputs.sarif-file }}
      # -I keeps the job's PYTHONPATH, and modules in the repository, out of the way.
      run: '"$JOLT_PYTHON" -I -m jolt_assets_cli._github_action'
