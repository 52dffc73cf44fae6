import { formatPath } from '../../util/attribute-path.ts';
import { textsAt } from '../arguments.ts';
import type { CoreRule } from '../rule.ts';

const ADDRESSES = ['network.ip', 'network.ip6', 'initialization.ip_config.*.address'];

/** Loading `node:net` and compiling its patterns is slow, and nearly every address has its prefix. */
const isBareAddress = (text: string): boolean =>
  /[.:]/.test(text) && !/[/=]/.test(text) && process.getBuiltinModule('node:net').isIP(text) !== 0;

export const prefixMissing: CoreRule = {
  id: 'core/prefix-missing',
  summary: "A guest's IP address has no prefix length, so the apply fails.",
  checkConfig({ guestKind, values }, report) {
    if (!guestKind) return;
    const ipconfigs = Object.keys(values).filter((name) => /^ipconfig\d+$/.test(name));
    for (const { path, text } of textsAt(values, ...ADDRESSES, ...ipconfigs)) {
      const addresses = text.split(',').map((part) => part.trim().replace(/^ip6?=/, ''));
      if (!addresses.some(isBareAddress)) continue;
      report.hazard({
        path,
        message: `The address in ${formatPath(path)} has no prefix length, which Proxmox VE requires. The apply fails.`,
        help: 'Add that of its network, as in 192.0.2.10/24.',
      });
    }
  },
};
