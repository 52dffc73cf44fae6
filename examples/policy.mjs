// Name it in .tfpx.jsonc: "plugins": ["./policy.mjs"]

/** One check for both linters, and for Telmate, bpg and Pulumi alike. */
function checkBackups({ guest }, report) {
  if (guest?.kind !== 'vm' || !guest.tags.includes('production')) return;
  for (const { slot, kind, options, path } of guest.drives) {
    if (kind !== 'disk' || options.backup !== '0') continue;
    report.hazard({
      path,
      message: `${slot} of this production VM is left out of backups.`,
      help: 'Set backup = true on the disk.',
    });
  }
}

/** @type {import('tfpx').Plugin} */
export default {
  rules: [
    {
      id: 'acme/production-backups',
      summary: 'A disk of a production VM is left out of backups.',
      types: ['proxmox_vm_qemu', 'proxmox_virtual_environment_vm'],
      actions: ['create', 'update', 'replace'],
      checkPlan: checkBackups,
      checkConfig: checkBackups,
    },
  ],
};
