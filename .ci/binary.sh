#!/usr/bin/env bash
# Runs the executable that `npm run build:binary` made: alone, outside the checkout, and with nothing on PATH.
set -euo pipefail
cd "$(dirname "$0")/.."
source .ci/expect.sh

checkout=$PWD
work=$(mktemp -d)
trap 'cd / && rm -rf "$work"' EXIT
cd "$work"
mkdir bin empty
cp "$checkout"/release/tfpx* bin/
cp -r "$checkout/samples" samples
grep -q '^Node.js is licensed' "$checkout/release/THIRD-PARTY-NOTICES.txt"

# Where there is a Terraform, the write takes its lock through it.
terraform=$(command -v terraform || true)
tfpx() {
  PATH=$work/empty HOME=$work/empty TMPDIR=$work/empty TFPX_TERRAFORM=$terraform "$work/bin/tfpx" "$@"
}

run_main_jobs tfpx
expect 0 '"findings"' tfpx lint-config samples/estate --format json --fail-on never
expect 0 'core/backup' tfpx explain core/backup

cp -r samples/estate estate
expect 0 '"status": "written"' tfpx upgrade estate --to telmate --guest-configs estate/pve --no-verify --write --format json
expect 1 'differ' cmp estate/main.tf samples/estate/main.tf
expect 1 'differ' cmp estate/terraform.tfstate samples/estate/terraform.tfstate
expect 0 'Undid the write' tfpx restore estate
cmp estate/main.tf samples/estate/main.tf
cmp estate/terraform.tfstate samples/estate/terraform.tfstate

# A plugin that imports one of Node's modules and a file of its own.
echo "export const message = 'It has no owner.';" >words.mjs
cat >policy.mjs <<'JS'
import { format } from 'node:util';
const { message } = await import('./words.mjs');
const checkPlan = (change, report) => report.hazard({ message, help: format('Tag %s.', 'it') });
export default { rules: [{ id: 'acme/needs-owner', summary: 'Each VM has an owner.', types: ['proxmox_vm_qemu'], checkPlan }] };
JS
echo '{ "version": 1, "plugins": ["./policy.mjs"] }' >.tfpx.jsonc
expect 1 'It has no owner.' tfpx lint-plan samples/plan/plan.json

# Nothing was unpacked: these fail on a folder that holds anything.
rm bin/tfpx*
rmdir bin empty
echo 'The executable works.'
