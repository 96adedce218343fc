name: pxbench
description: Fail a pull request on a defect that its users would complain of, and mark the line that caused it.
inputs:
  working-directory:
    description: The folder that holds `scenarios/`.
    default: .
  severity:
    description: The mildest finding that fails the job. One of blocker, major and any.
    default: any
  time-budget:
    description: On a big app, the seconds after which no further screen is begun.
    default: ""
  upload-run:
    description: Whether to keep the run folder as an artifact. It holds your source code.
    default: "true"
outputs:
  run:
    description: The run folder, which holds findings.json and findings.sarif.
    value: ${{ runner.temp }}/pxbench-run
runs:
  using: composite
  steps:
    - uses: actions/setup-python@v5
      id: python
      with:
        python-version: "3.12"
        update-environment: false
    - name: Cache the host's packages and its map
      uses: actions/cache/restore@v4
      id: cache
      with:
        path: ${{ runner.temp }}/pxbench-cache
        key: pxbench-${{ runner.os }}-${{ inputs.working-directory }}-${{ github.event.pull_request.base.sha || github.sha }}
        restore-keys: pxbench-${{ runner.os }}-${{ inputs.working-directory }}-
    - name: Install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        PXBENCH_CACHE: ${{ runner.temp }}/pxbench-cache
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/pxbench"
        "$RUNNER_TEMP/pxbench/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
        "$RUNNER_TEMP/pxbench/bin/pxbench" setup
    - name: Hold the change against its base
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        SEVERITY: ${{ inputs.severity }}
        BUDGET: ${{ inputs.time-budget }}
        PXBENCH_CACHE: ${{ runner.temp }}/pxbench-cache
      # The project's own conftest.py and pytest settings may need packages that only its own environment has.
      run: >-
        "$RUNNER_TEMP/pxbench/bin/pytest" --noconftest --config-file=/dev/null --rootdir=. -p no:cacheprovider -n 2
        --pxbench-agent=git:HEAD --pxbench-gate=new-findings "--pxbench-gate-severity=$SEVERITY"
        ${BUDGET:+"--pxbench-time-budget=$BUDGET"} "--pxbench-out=$RUNNER_TEMP/pxbench-run"
    # Saved after a failed gate too, since the push that fixes it has the same base.
    - uses: actions/cache/save@v4
      if: ${{ !cancelled() && steps.cache.outputs.cache-hit != 'true' }}
      with:
        path: ${{ runner.temp }}/pxbench-cache
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - uses: actions/upload-artifact@v4
      if: ${{ !cancelled() && inputs.upload-run == 'true' }}
      with:
        name: pxbench-${{ github.job }}
        path: ${{ runner.temp }}/pxbench-run
