name: mergeops
description: Answers questions about your infrastructure repository, reviews its pull requests and proposes plans, with no server.
branding:
  icon: git-merge
  color: green

inputs:
  anthropic-api-key:
    description: For free-form questions and requests. Search, review, fixed commands and investigation need none.
  app-id:
    description: Act as this GitHub App, and not with the workflow's token.
  app-private-key:
    description: That App's private key, in PEM form.
  settings:
    description: The server's settings, as TOML. Clusters, their bindings, and the logins to private charts go here.
  kubeconfig:
    description: The text of a kubeconfig whose identities can only read.
  terraform-plans:
    description: Files that `terraform show -json` wrote, one a line, each as FILE or ENVIRONMENT=FILE.
  rendered-base:
    description: A folder of manifests that you rendered from the pull request's base.
  rendered-head:
    description: The same, rendered from the pull request.
  covers:
    description: Patterns, one a line, for the files whose whole effect those plans or manifests show.
  minutes:
    description: Give up, and say so, after this long. Keep it below the job's `timeout-minutes`.
    default: "20"
  cache:
    description: With `true`, a push to the default branch fills an Actions cache, which runs on that branch read.
    default: "false"

# Nothing is checked out, and nothing runs in the workspace, where an earlier step may have put a fork's files.
runs:
  using: composite
  steps:
    # A run on any other ref would first get what a job of that branch or pull request has saved under the same key.
    - name: Restore the cache
      if: >-
        inputs.cache == 'true' && github.event_name != 'push'
        && github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/mergeops-cache
        key: mergeops-${{ runner.os }}-${{ runner.arch }}-${{ github.event.pull_request.base.sha || github.sha }}
        restore-keys: mergeops-${{ runner.os }}-${{ runner.arch }}-

    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.11"
        update-environment: false

    - name: Install mergeops
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        # On a self-hosted runner this Python cannot find its own library, and setup-python was told to export nothing.
        export LD_LIBRARY_PATH=${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
        "$PYTHON" -I -m venv mergeops
        mergeops/bin/python -I -m pip install --quiet --no-compile --disable-pip-version-check \
          --constraint "$GITHUB_ACTION_PATH/constraints.txt" "$GITHUB_ACTION_PATH"

    - name: Install the renderers that the runner lacks
      shell: bash
      working-directory: ${{ runner.temp }}
      # Without one, the review goes on, and lists the files that need it as not reviewed.
      run: bash "$GITHUB_ACTION_PATH/infra/install-programs.sh" mergeops/programs || true

    - name: Run mergeops
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        GITHUB_TOKEN: ${{ github.token }}
        INPUT_API_KEY: ${{ inputs.anthropic-api-key }}
        INPUT_APP_ID: ${{ inputs.app-id }}
        INPUT_APP_KEY: ${{ inputs.app-private-key }}
        INPUT_SETTINGS: ${{ inputs.settings }}
        INPUT_KUBECONFIG: ${{ inputs.kubeconfig }}
        INPUT_PLANS: ${{ inputs.terraform-plans }}
        INPUT_BASE: ${{ inputs.rendered-base }}
        INPUT_HEAD: ${{ inputs.rendered-head }}
        INPUT_COVERS: ${{ inputs.covers }}
        INPUT_MINUTES: ${{ inputs.minutes }}
        INPUT_CACHE: ${{ inputs.cache }}
      run: |
        export LD_LIBRARY_PATH=${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
        private=$(mktemp -d "$PWD/mergeops-inputs.XXXXXX")
        trap 'rm -rf "$private"' EXIT
        # An empty input leaves the workflow's own `env` as it is.
        as_value() { [[ -z $2 ]] || export "$1=$2"; }
        as_file() { [[ -z $2 ]] || { printf '%s\n' "$2" >"$private/$1"; export "$1=$private/$1"; }; }
        as_value ANTHROPIC_API_KEY "$INPUT_API_KEY"
        as_value MERGEOPS_GITHUB_APP_ID "$INPUT_APP_ID"
        as_file MERGEOPS_GITHUB_PRIVATE_KEY_FILE "$INPUT_APP_KEY"
        as_file MERGEOPS_SETTINGS_FILE "$INPUT_SETTINGS"
        as_file KUBECONFIG "$INPUT_KUBECONFIG"
        unset INPUT_API_KEY INPUT_APP_KEY INPUT_SETTINGS INPUT_KUBECONFIG
        options=(--minutes "$INPUT_MINUTES")
        for_each_line() { while read -r line; do [[ -z $line ]] || options+=("$1=$line"); done <<<"${2//$'\r'/}"; }
        for_each_line --terraform-plan "$INPUT_PLANS"
        for_each_line --covers "$INPUT_COVERS"
        [[ -z $INPUT_BASE$INPUT_HEAD ]] || options+=(--rendered "$INPUT_BASE" "$INPUT_HEAD")
        [[ ${INPUT_CACHE,,} != true ]] || options+=(--cache "$PWD/mergeops-cache")
        PATH=$PATH:$PWD/mergeops/programs mergeops/bin/mergeops action "${options[@]}"

    - name: Save the cache
      if: >-
        inputs.cache == 'true' && github.event_name == 'push'
        && github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/mergeops-cache
        key: mergeops-${{ runner.os }}-${{ runner.arch }}-${{ github.sha }}
