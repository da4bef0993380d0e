# Copy this to .github/workflows/, and put this project's repository and a tag or commit for OWNER/jolt-assets@REF.
name: Assets

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read
  security-events: write # to upload SARIF

jobs:
  assets:
    runs-on: ubuntu-latest # or macos-latest, or windows-latest
    steps:
      - uses: actions/checkout@v5
        with:
          lfs: true

      - id: assets
        uses: OWNER/jolt-assets@REF
        with:
          command: verify
          strict: true
          paths: |
            assets
            level art/**/*.json

      # Findings fail the step above, and are still to be uploaded.
      - if: ${{ !cancelled() && steps.assets.outputs.sarif-file != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ steps.assets.outputs.sarif-file }}
          category: jolt-assets
