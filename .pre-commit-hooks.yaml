# `--` keeps a file whose name starts with a dash from being read as a flag.
# One process gets all the files, so that rules across files see them together.
- id: jolt-assets-validate
  name: Validate Jolt assets
  description: Check documents and .jcol buffers for all that the loader or Jolt would reject, or silently change.
  entry: jolt-assets validate --changed
  args: ["--"]
  language: python
  files: (?i)(\.json|\.jcol|(^|/)jolt-assets\.toml)$
  require_serial: true

- id: jolt-assets-verify
  name: Verify Jolt assets
  description: Validate assets, then simulate them and run their scenarios.
  entry: jolt-assets verify --changed
  args: ["--"]
  language: python
  files: (?i)(\.json|\.jcol|(^|/)jolt-assets\.toml)$
  require_serial: true

# It always runs, because a deleted model is among no commit's files.
- id: jolt-assets-build-check
  name: Check that Jolt assets are built
  description: Fail if an output of the config's recipes is missing, stale, edited or orphaned.
  entry: jolt-assets build --check
  language: python
  pass_filenames: false
  always_run: true
