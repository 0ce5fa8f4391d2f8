name: skill-analyzer
description: Annotates a pull request with the agent skills that will miss, misfire or collide
branding:
  icon: crosshair
  color: blue

inputs:
  paths:
    description: The folders or files to check, one on each line
    default: .
  fail-on:
    description: The lowest severity that fails the job (critical, high, medium, low or never)
    default: high
  since:
    description: A git revision to compare with. `auto` is a pull request's base, and "" checks everything
    default: auto
  verdicts:
    description: Whether to fail when a recorded verdict is stale or fails a test
    default: "false"
  baseline:
    description: A file from `check --write-baseline`, whose findings are left out
    default: ""
  semantic:
    description: Whether to use the embedding model (required, auto or off)
    default: required
  sarif:
    description: A file to write SARIF to
    default: ""
  summary:
    description: Whether to add a summary to the job's page
    default: "true"
  wheel:
    description: The path or URL of a built wheel, to use in place of building from source
    default: ""

runs:
  using: composite
  steps:
    - if: inputs.wheel != ''
      shell: bash
      env:
        WHEEL: ${{ inputs.wheel }}
      run: python3 -m pip install --quiet --no-index --target "$RUNNER_TEMP/skill-analyzer" "$WHEEL"

    - id: source
      if: inputs.wheel == ''
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find Cargo.toml Cargo.lock server -type f | sort | git hash-object --stdin-paths | git hash-object --stdin)
        echo "hash=$hash" >> "$GITHUB_OUTPUT"

    - id: binary
      if: inputs.wheel == ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/skill-analyzer/bin
        key: skill-analyzer-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}

    - if: inputs.wheel == '' && steps.binary.outputs.cache-hit != 'true'
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        cargo install --locked --path server/app --root "$RUNNER_TEMP/skill-analyzer"

    # Saved now, because a job that fails saves nothing at its end.
    - if: inputs.wheel == '' && steps.binary.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/skill-analyzer/bin
        key: ${{ steps.binary.outputs.cache-primary-key }}

    - if: inputs.semantic != 'off'
      uses: actions/cache@v5
      with:
        path: ${{ runner.temp }}/skill-analyzer/cache
        key: skill-analyzer-model-${{ runner.os }}-${{ hashFiles('**/SKILL.md') }}
        restore-keys: skill-analyzer-model-${{ runner.os }}-

    - id: base
      if: inputs.baseline == ''
      shell: bash
      env:
        SINCE: ${{ inputs.since }}
        BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
      run: |
        if [ "$SINCE" = auto ]; then
          SINCE=$BASE
          # A pull request is checked out as a merge, whose first parent may be newer than its base.
          if [ "$GITHUB_EVENT_NAME" = pull_request ] && [ "$(git rev-parse HEAD)" = "$GITHUB_SHA" ]; then
            SINCE=$(git cat-file commit HEAD | awk '/^parent / && !seen++ { print $2 }')
          fi
          if [ -n "$SINCE" ] && ! git cat-file -e "$SINCE" 2>/dev/null; then
            git fetch --quiet --no-tags --depth=1 origin "$SINCE" ||
              echo "::warning::Cannot fetch the base commit. Give actions/checkout 'fetch-depth: 0'."
          fi
        fi
        echo "revision=$SINCE" >> "$GITHUB_OUTPUT"

    - shell: bash
      env:
        SKILL_ANALYZER_CACHE: ${{ runner.temp }}/skill-analyzer/cache
        PATHS: ${{ inputs.paths }}
        FAIL_ON: ${{ inputs.fail-on }}
        SINCE: ${{ steps.base.outputs.revision }}
        VERDICTS: ${{ inputs.verdicts }}
        BASELINE: ${{ inputs.baseline }}
        SEMANTIC: ${{ inputs.semantic }}
        SARIF: ${{ inputs.sarif }}
        SUMMARY: ${{ inputs.summary }}
      run: |
        paths=()
        while IFS= read -r path; do
          if [ -n "$path" ]; then paths+=("$path"); fi
        done <<< "${PATHS:-.}"
        binary=$RUNNER_TEMP/skill-analyzer/bin/skill-analyzer
        analyze() { "$binary" "$@" --semantic "$SEMANTIC" -- "${paths[@]}"; }
        check() { analyze check ${BASELINE:+--baseline "$BASELINE"} "$@"; }

        status=0
        check ${SINCE:+--since="$SINCE"} --format github --fail-on "$FAIL_ON" || status=$?
        # Code scanning needs every finding: it takes one that is absent as mended.
        if [ -n "$SARIF" ]; then check --format sarif --fail-on never --out "$SARIF"; fi
        if [ "$SUMMARY" = true ] && [ -n "$SINCE" ]; then
          check --since="$SINCE" --format markdown --fail-on never >> "$GITHUB_STEP_SUMMARY"
        elif [ "$SUMMARY" = true ]; then
          analyze report --format markdown >> "$GITHUB_STEP_SUMMARY"
        fi
        if [ "$VERDICTS" = true ]; then "$binary" verify --check --semantic "$SEMANTIC" || status=$?; fi
        exit "$status"
