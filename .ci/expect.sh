# shellcheck shell=bash

# expect CODE TEXT COMMAND...: the command must exit with CODE and print TEXT.
expect() {
  local code=0 output
  output=$("${@:3}" 2>&1) || code=$?
  if [[ $code != "$1" || $output != *"$2"* ]]; then
    printf '%s\n' "$output" "Expected exit code $1 and \"$2\", but got $code, from: ${*:3}" >&2
    exit 1
  fi
}

# run_main_jobs TFPX: in a folder that holds a copy of samples/.
run_main_jobs() {
  expect 1 'hazard' "$1" lint-plan samples/plan/plan.json
  expect 0 'Ready to migrate' "$1" upgrade samples/estate --to telmate --guest-configs samples/estate/pve --no-verify
  expect 0 'core/tainted' "$1" explain core/tainted
  mkdir -p broken
  echo 'resource "proxmox_vm_qemu" "web" {' >broken/main.tf
  # These words come from HashiCorp's parser, which has wasm of its own.
  expect 2 'Unclosed configuration block' "$1" lint-config broken
}
