name: podtailor
description: Predict the pods that a repository causes, and annotate those that its clusters would refuse.
inputs:
  args:
    description: Arguments for `podtailor check`, one a line. With none, .podtailor.yaml names the inputs.
    default: "."
  since:
    description: Fail only on what is new since the merge base with this Git ref. It needs a checkout with history.
    default: ""
  sarif:
    description: Write a SARIF log to this file, for code scanning, in place of annotations.
    default: ""
runs:
  using: composite
  steps:
  - id: source
    shell: bash
    run: |
      cd "$GITHUB_ACTION_PATH"
      echo "key=$(find cmd internal api kyverno go.mod -type f | sort | xargs git hash-object | git hash-object --stdin)" >>"$GITHUB_OUTPUT"
  - id: cache
    uses: actions/cache/restore@v4
    with:
      path: ${{ runner.temp }}/podtailor
      key: podtailor-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.key }}
  - if: steps.cache.outputs.cache-hit != 'true'
    uses: actions/setup-go@v5
    with:
      go-version-file: ${{ github.action_path }}/kyverno/go.mod
      cache: false
  - if: steps.cache.outputs.cache-hit != 'true'
    shell: bash
    run: make -C "$GITHUB_ACTION_PATH" install PREFIX="$RUNNER_TEMP/podtailor"
  # Saved here, since a check that fails ends the job.
  - if: steps.cache.outputs.cache-hit != 'true'
    uses: actions/cache/save@v4
    with:
      path: ${{ runner.temp }}/podtailor
      key: ${{ steps.cache.outputs.cache-primary-key }}
  - shell: bash
    # Inputs arrive through the environment, so that none is read as shell code.
    env:
      ARGS: ${{ inputs.args }}
      SINCE: ${{ inputs.since }}
      SARIF: ${{ inputs.sarif }}
    run: |
      args=()
      while IFS= read -r arg; do
        [ -z "$arg" ] || args+=("$arg")
      done <<<"$ARGS"
      [ -z "$SINCE" ] || args+=("--since=$SINCE")
      export PATH="$RUNNER_TEMP/podtailor/bin:$PATH"
      if [ -n "$SARIF" ]; then
        mkdir -p -- "$(dirname -- "$SARIF")"
        # Wrong usage leaves no log, and an upload of the empty file would hide that error behind its own.
        trap '[ -s "$SARIF" ] || rm -f -- "$SARIF"' EXIT
        podtailor check "${args[@]}" -o sarif >"$SARIF"
      else
        podtailor check "${args[@]}" -o github
      fi
