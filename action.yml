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
    description: Whether to add the health report to the job's summary
    default: "true"

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find Cargo.toml Cargo.lock server -type f | sort | git hash-object --stdin-paths | git hash-object --stdin)
        echo "hash=$hash" >> "$GITHUB_OUTPUT"

    - id: binary
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/skill-analyzer/bin
        key: skill-analyzer-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}

    - if: steps.binary.outputs.cache-hit != 'true'
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        cargo install --locked --path server/app --root "$RUNNER_TEMP/skill-analyzer"

    # Saved now, because a job that fails saves nothing at its end.
    - if: steps.binary.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/skill-analyzer/bin
        key: ${{ steps.binary.outputs.cache-primary-key }}

    - if: inputs.semantic != 'off'
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/skill-analyzer/cache
        key: skill-analyzer-model-${{ runner.os }}-${{ hashFiles('**/SKILL.md') }}
        restore-keys: skill-analyzer-model-${{ runner.os }}-

    - shell: bash
      env:
        SKILL_ANALYZER_CACHE: ${{ runner.temp }}/skill-analyzer/cache
        PATHS: ${{ inputs.paths }}
        FAIL_ON: ${{ inputs.fail-on }}
        BASELINE: ${{ inputs.baseline }}
        SEMANTIC: ${{ inputs.semantic }}
        SARIF: ${{ inputs.sarif }}
        SUMMARY: ${{ inputs.summary }}
      run: |
        paths=()
        while IFS= read -r path; do
          if [ -n "$path" ]; then paths+=("$path"); fi
        done <<< "${PATHS:-.}"
        analyze() { "$RUNNER_TEMP/skill-analyzer/bin/skill-analyzer" "$@" --semantic "$SEMANTIC" -- "${paths[@]}"; }
        check() { analyze check ${BASELINE:+--baseline "$BASELINE"} "$@"; }

        status=0
        check --format github --fail-on "$FAIL_ON" || status=$?
        if [ -n "$SARIF" ]; then check --format sarif --fail-on never --out "$SARIF"; fi
        if [ "$SUMMARY" = true ]; then analyze report --format markdown >> "$GITHUB_STEP_SUMMARY"; fi
        exit "$status"
