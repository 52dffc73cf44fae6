import { TELMATE } from '../../providers/telmate/releases.ts';
import { either, say } from '../../rules/phrase.ts';
import { bpgIssue, telmateIssue, type KnownError } from '../known-error.ts';

const CRASH =
  /^(?:panic: |fatal error: |Plugin did not respond|The plugin (?:crashed|encountered an error)|Bridged provider panic|error reading from server: EOF|rpc error: code = Unavailable)/;

export const CRASHES: readonly KnownError[] = [
  {
    id: 'memory-string-crash',
    pattern: /interface \{\} is string, not float64/,
    provider: 'telmate',
    releases: TELMATE.crashesOnMemoryString,
    cause:
      'Telmate 2.x crashes on Proxmox VE 8.1 and later, which sends the memory size as a string. 2.9.14 is the last stable release, so a version range never picks a newer one.',
    fix: 'The upgrade does not run the old provider.',
    left: 'orphan',
    report: telmateIssue(1260),
  },
  {
    id: 'guest-list-crash',
    pattern: /interface \{\} is nil, not \[\]interface \{\}/,
    provider: 'telmate',
    releases: { upTo: '2.9.14' },
    cause:
      'The provider crashes when a list that it asked for, usually that of the guests, does not come. That hides the real error, which is most often a wrong URL or login.',
    fix: 'Also check that pm_api_url ends in /api2/json, and that the login works and has VM.Audit.',
    left: 'unknown',
    at: ['provider.pm_api_url'],
    report: telmateIssue(843),
  },
  {
    id: 'rootfs-crash',
    pattern: /assignment to entry in nil map(?![^]{0,4200}resourceVmQemu)/,
    provider: 'telmate',
    stage: 'apply',
    cause: 'The provider crashes after it has cloned a proxmox_lxc that has no rootfs block. No release fixes this.',
    fix: "Add a rootfs block with the storage and size of the template's root disk.",
    left: 'orphan',
    at: ['clone'],
    report: telmateIssue(1476),
  },
  {
    id: 'provider-crash',
    pattern: CRASH,
    cause:
      'The provider crashed. That is a bug in it, often set off by an empty block or by a setting that it does not expect.',
    fix: say`Look for an empty block or a null in a list. Then try the newest release, and search the provider's issues for the first function in the stack trace.`,
    left: 'unknown',
    variants: [
      {
        provider: 'telmate',
        releases: { upTo: '2.9.14' },
        mayOutlast: true,
        cause: 'Telmate 2.x crashes on many answers that it does not expect, and gets no more fixes.',
        fix: 'Move to 3.x with "tfpx upgrade . --to telmate", which does not run the old provider.',
      },
      {
        provider: 'telmate',
        releases: { from: '3.0.2-rc08', upTo: '3.0.2-rc08' },
        when: /slice bounds out of range/,
        cause: 'The provider crashes on a proxmox_lxc_guest whose network id is a bare number.',
        fix: 'Write the id as "net0".',
        at: ['network.id'],
      },
      {
        provider: 'bpg',
        releases: { before: '0.59.0' },
        when: /is nil, not map\[string\]interface/,
        cause: 'The provider crashes on a block that sets nothing.',
        fix: 'Or remove the empty block.',
      },
    ],
    report: telmateIssue(464),
  },
  {
    id: 'other-provider-crash',
    pattern: CRASH,
    provider: 'any',
    cause: 'A provider that is not for Proxmox crashed, or was killed, for example for lack of memory.',
    fix: 'Try its newest release, and report the stack trace to its maintainers.',
    left: 'unknown',
  },
  {
    id: 'response-not-decoded',
    pattern: /failed to decode HTTP|json: cannot unmarshal/i,
    provider: 'bpg',
    cause: 'Proxmox VE sent a field in another type than this release of the provider expects.',
    fix: either(
      'Upgrade the provider: "tfpx upgrade . --to bpg". If it is the newest, report the field that the error names.',
      'Upgrade pulumi-proxmoxve. If it is the newest, report the field that the error names to bpg.',
    ),
    left: 'depends',
    variants: [
      {
        when: /invalid character '<'/,
        cause: 'The answer was a web page, so a proxy or a login page stands between the provider and the API.',
        fix: say`Point {endpoint} at the API itself, usually https://HOST:8006/.`,
        left: 'nothing',
        at: ['provider.endpoint'],
      },
      {
        provider: 'bpg',
        releases: { before: '0.38.1' },
        when: /data\.memory/,
        cause: 'Proxmox VE 8.1 and later send the memory size as a string, which this release cannot read.',
      },
      {
        provider: 'bpg',
        releases: { before: '0.24.1' },
        when: /data\.startup/,
        cause: 'This release cannot read a VM that has a startup order.',
      },
      {
        provider: 'bpg',
        releases: { before: '0.91.0' },
        when: /\de\+\d/,
        cause: 'Proxmox VE wrote a large number with an exponent, which this release cannot read.',
      },
    ],
    report: bpgIssue(421),
  },
  {
    id: 'unknown-guest-option',
    pattern: /returned new .{0,80}parameter|parameter '[\w-]{1,60}'.{0,40} we cannot process/,
    provider: 'telmate',
    cause:
      'The guest has an option that this release does not know, and the provider refuses to go on without it. Every plan fails until that changes.',
    fix: 'Remove the option that the error names from the guest, or try a newer release. pm_dangerously_ignore_unknown_attributes = true also works, but the next update may drop the option.',
    left: 'tainted',
    variants: [
      {
        when: /host-managed/,
        cause: "Proxmox VE 9.1 adds host-managed to a container's NIC, and no release up to 3.0.2-rc09 knows it.",
        fix: 'Take host-managed out of the NIC with "pct set", or set pm_dangerously_ignore_unknown_attributes = true.',
      },
    ],
    report: telmateIssue(1512),
  },
];
