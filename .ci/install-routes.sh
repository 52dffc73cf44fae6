#!/usr/bin/env bash
# Installs the last commit by each route that users take, outside the checkout and with no compiler on PATH,
# and runs the main jobs and the library with the result.
set -euo pipefail

checkout=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=.ci/expect.sh
source "$checkout/.ci/expect.sh"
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

cp -r source/samples samples

# use_library PROJECT: the project has installed tfpx and nothing else. The compiler stays in the checkout.
use_library() (
  cd "$1"
  packages=(node_modules/*)
  expect 0 '' test "${packages[*]}" = node_modules/tfpx
  cp -r ../source/samples ../source/test/library/consumer.mts .
  tsc=(node "$checkout/node_modules/typescript/bin/tsc" --strict --target es2022 --lib es2022 consumer.mts)
  "${tsc[@]}" --module esnext --moduleResolution bundler --noEmit
  "${tsc[@]}" --module nodenext
  node consumer.mjs
  expect 0 function node --print 'typeof require("tfpx").lintPlan'
)

echo 'Route: npm install, with and without -g, from the packed tarball'
git clone --quiet source packed
# pre-commit up to 4.6.0 reads the name in the same way, so nothing else may be on stdout.
tarball=$(cd packed && npm ci --silent && npm pack --loglevel=warn)
npm install --global --ignore-scripts --prefix "$work/from-tarball" "$work/packed/$tarball"
mkdir script
echo '{}' >script/package.json
(cd script && npm install --ignore-scripts "$work/packed/$tarball")
rm -rf packed
run_main_jobs from-tarball/bin/tfpx
use_library script

echo 'Route: npm install, from a git URL'
mkdir project
echo '{}' >project/package.json
(cd project && npm install "git+file://$work/source")
run_main_jobs project/node_modules/.bin/tfpx
use_library project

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
