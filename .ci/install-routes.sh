#!/usr/bin/env bash
# Installs the last commit by each route that users take, outside the checkout and with no compiler on PATH,
# and runs the main jobs with the result.
set -euo pipefail

checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# A repository of its own, because the checkout may be shallow or on no branch.
mkdir source
git -C "$checkout" archive HEAD | tar -x -C source
export GIT_AUTHOR_NAME=ci GIT_AUTHOR_EMAIL=ci@example.com GIT_COMMITTER_NAME=ci GIT_COMMITTER_EMAIL=ci@example.com
git -C source init --quiet
git -C source add --force .
git -C source commit --quiet --message 'Add tfpx'

mkdir path
for program in node npm git pre-commit sh bash env cat cp dirname basename grep mkdir rm sed uname which; do
  ln -s "$(command -v "$program")" path/
done
export PATH=$work/path
export PRE_COMMIT_HOME=$work/pre-commit npm_config_audit=false npm_config_fund=false

# expect CODE TEXT COMMAND...: the command must exit with CODE and print TEXT.
expect() {
  local code=0 output
  output=$("${@:3}" 2>&1) || code=$?
  if [[ $code != "$1" || $output != *"$2"* ]]; then
    printf '%s\n' "$output" "Expected exit code $1 and \"$2\", but got $code, from: ${*:3}" >&2
    exit 1
  fi
}

cp -r source/samples samples
mkdir broken
echo 'resource "proxmox_vm_qemu" "web" {' >broken/main.tf

run_main_jobs() {
  expect 1 'hazard' "$1" lint-plan samples/plan/plan.json
  expect 0 'Ready to migrate' "$1" upgrade samples/estate --to telmate --guest-configs samples/estate/pve --no-verify
  expect 0 'core/tainted' "$1" explain core/tainted
  # These words come from hcl2json, which has a bundle and wasm of its own.
  expect 2 'Unclosed configuration block' "$1" lint-config broken
}

echo 'Route: npm install -g, from the packed tarball'
git clone --quiet source packed
# pre-commit up to 4.6.0 reads the name in the same way, so nothing else may be on stdout.
tarball=$(cd packed && npm ci --silent && npm pack --loglevel=warn)
npm install --global --ignore-scripts --prefix "$work/from-tarball" "$work/packed/$tarball"
rm -rf packed
run_main_jobs from-tarball/bin/tfpx

echo 'Route: npm install, from a git URL'
mkdir project
echo '{}' >project/package.json
(cd project && npm install "git+file://$work/source")
run_main_jobs project/node_modules/.bin/tfpx

echo 'Route: npm install -g, from a git URL'
npm install --global --prefix "$work/from-git" "git+file://$work/source"
run_main_jobs from-git/bin/tfpx

echo 'Route: pre-commit'
git init --quiet infrastructure
cd infrastructure
stage() {
  cp "$work/source/test/recordings/plans/$1/"{main.tf,.terraform.lock.hcl} .
  git add .
}
stage telmate-rc1-clone-loses-cloudinit
expect 1 'cloud-init' pre-commit try-repo "$work/source" tfpx
stage telmate-rc1-clone-keeps-cloudinit
expect 0 'Passed' pre-commit try-repo "$work/source" tfpx

echo 'Every install route works.'
