name: tfpx
description: Tell false diffs from real changes and hazards in Terraform, OpenTofu and Pulumi plans for Proxmox guests.
branding:
  icon: shield
  color: orange

inputs:
  command:
    description: lint-plan or lint-config.
    default: lint-plan
  paths:
    description: The plans or folders to lint, one a line.
    default: ''
  fail-on:
    description: hazard, restart, noise or never.
    default: hazard
  options:
    description: Further options, one a line and without shell quotes, such as --format=sarif=tfpx.sarif.
    default: ''
  working-directory:
    description: The folder to run in.
    default: .

runs:
  using: composite
  steps:
    - name: Build tfpx
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        if [[ ! -f dist/main.js ]]; then
          npm ci --include=dev --ignore-scripts --no-audit --no-fund
          node scripts/build.js
        fi

    - name: Run tfpx
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # An input that is expanded inside `run` would be read as shell code.
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_OPTIONS: ${{ inputs.options }}
      run: |
        if [[ $INPUT_COMMAND != lint-plan && $INPUT_COMMAND != lint-config ]]; then
          echo '::error::The input "command" must be lint-plan or lint-config.'
          exit 2
        fi
        arguments=(--format=text --format=github "--fail-on=$INPUT_FAIL_ON")
        while IFS=$' \t\r' read -r line; do
          if [[ -n $line ]]; then arguments+=("$line"); fi
        done <<<"$INPUT_OPTIONS"$'\n--\n'"$INPUT_PATHS"
        node "$GITHUB_ACTION_PATH/bin/tfpx.js" "$INPUT_COMMAND" "${arguments[@]}"
