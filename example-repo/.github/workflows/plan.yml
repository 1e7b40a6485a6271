# Checks each pull request, and shows in the job's summary what merging it would do.
# Set the repository variable INGOT_SOURCE to the clone URL of ingot's source, and INGOT_REF to the daemon's version.
name: plan
on: pull_request
permissions:
  contents: read
jobs:
  plan:
    runs-on: ubuntu-latest
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The status may be on another branch.
          persist-credentials: false
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
      - name: Get ingot
        env:
          INGOT_SOURCE: ${{ vars.INGOT_SOURCE }}
          INGOT_REF: ${{ vars.INGOT_REF }}
        run: |
          git clone "${INGOT_SOURCE:?set this variable to the clone URL of ingot}" "$RUNNER_TEMP/ingot"
          git -C "$RUNNER_TEMP/ingot" checkout --quiet "${INGOT_REF:-HEAD}"
          echo "$RUNNER_TEMP/ingot" >> "$GITHUB_PATH"
      - run: ingot validate .
      # Add --fail-on-wipe to turn the job red when a disk will or may be wiped.
      - run: ingot plan . --markdown | tee -a "$GITHUB_STEP_SUMMARY"
