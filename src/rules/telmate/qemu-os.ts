import { has, TELMATE } from '../../providers/telmate/releases.ts';
import { idleLines } from '../lines.ts';
import { TELMATE_VMS, type ProviderRule } from '../rule.ts';
import { requestOfBlock } from './support/request.ts';

export const qemuOs: ProviderRule = {
  id: 'telmate/qemu-os',
  summary: 'qemu_os differs in every plan, and the difference never reaches the VM.',
  ...TELMATE_VMS,
  releases: { before: TELMATE.resendsOsType.from },
  attributes: ['qemu_os'],
  checkPlan(change, report) {
    report.noise({
      lines: idleLines(change, 'qemu_os'),
      message: !has(change.release, 'sendsOsType')
        ? 'This release never sends qemu_os to a clone or in an update, so the VM keeps the type that it has.'
        : 'qemu_os is not set, and the provider never clears the type that the VM has.',
      help: `Set qemu_os = ${change.show('before', ['qemu_os'])}. To change the type, do so in Proxmox VE.`,
      fixedIn: has(change.release, 'plansUnsetOsType') ? TELMATE.resendsOsType.from : undefined,
    });
  },
  checkConfig(resource, report) {
    const request = requestOfBlock(resource);
    if (resource.isIgnored('qemu_os')) return;
    const path = ['qemu_os'];
    if (has(resource.release, 'plansUnsetOsType') && !request.sets('qemu_os')) {
      report.noise({
        path,
        message:
          'qemu_os is not set, but the provider reads a value back. Every plan shows it, and every apply restarts the VM.',
        help: 'Set qemu_os to the type that the VM has: "l26" for Linux, or "other" if it has none.',
        fixedIn: TELMATE.resendsOsType.from,
      });
    }
    // The provider hides the diff for its default, and "other" is what it reads where there is no type.
    if (
      !has(resource.release, 'sendsOsType') &&
      request.isClone &&
      !['l26', 'other'].includes(request.text('qemu_os') ?? 'l26')
    ) {
      report.noise({
        path,
        message:
          'This release never sends qemu_os to a clone. Unless the template has this type, every apply restarts the VM and the diff returns.',
        help: 'Set the type on the template, or remove qemu_os.',
        fixedIn: TELMATE.sendsOsType.from,
      });
    }
  },
};
