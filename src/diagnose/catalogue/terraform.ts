import { TELMATE } from '../../providers/telmate/releases.ts';
import { say } from '../../rules/phrase.ts';
import { bpgIssue, telmateIssue, type KnownError } from '../known-error.ts';

const CONVERT_STATE =
  'Editing the HCL does not help. Run "tfpx upgrade . --to telmate" to convert state and HCL together, or, if the ' +
  'HCL is converted already, "tfpx migrate-state . --to telmate@VERSION" with the release that it pins.';

const UNREADABLE_STATE =
  /^(?:.{0,200}: )?(?:(?:a )?(?:bool|number) is required|missing expected [[{]|unsupported attribute ")|^(?:Failed to decode resource from state|Unable to (?:Upgrade Resource|Read Previously Saved) State)/;

/** Errors that Terraform itself words. */
export const TERRAFORM_ERRORS: readonly KnownError[] = [
  {
    id: 'state-unreadable',
    tool: 'terraform',
    pattern: UNREADABLE_STATE,
    stage: 'plan',
    mayBeWarning: true,
    cause: 'The state was written by another release, and holds attributes that this one has dropped or retyped.',
    fix: 'Run "tfpx upgrade . --to telmate" or "tfpx upgrade . --to bpg", whichever provider you use.',
    left: 'nothing',
    variants: [
      {
        provider: 'bpg',
        cause: 'The state holds attributes that this bpg release has dropped or retyped.',
        fix: 'Run "tfpx upgrade . --to bpg", or "tfpx migrate-state . --to bpg" if the HCL is converted already.',
      },
      {
        when: /bool is required/,
        cause: 'The state holds disk flags as an older Telmate release wrote them, 0 and 1.',
        fix: CONVERT_STATE,
      },
      {
        when: /missing expected \[/,
        cause: `The state holds cpu as a string, where Telmate has a block since ${TELMATE.hasCpuBlock.from}.`,
        fix: CONVERT_STATE,
      },
      {
        when: /number is required/,
        cause: "The state holds a string, such as a NIC's mtu, where Telmate now has a number.",
        fix: CONVERT_STATE,
      },
      { provider: 'telmate', fix: CONVERT_STATE },
    ],
    report: telmateIssue(1318),
  },
  {
    id: 'other-state-unreadable',
    tool: 'terraform',
    pattern: UNREADABLE_STATE,
    provider: 'any',
    stage: 'plan',
    mayBeWarning: true,
    cause:
      "This resource's own provider cannot read the state that another of its releases wrote. Proxmox is not involved.",
    fix: "Pin the release that wrote the state, and follow that provider's upgrade guide.",
    left: 'nothing',
  },
  {
    id: 'state-from-newer-release',
    tool: 'terraform',
    pattern: /^Resource instance managed by newer provider version/,
    provider: 'any',
    stage: 'plan',
    cause: 'A newer release of the provider wrote this state, and an older one may not read it.',
    fix: 'Pin the newer release again, and run "terraform init -upgrade".',
    left: 'nothing',
  },
  {
    id: 'provider-not-found',
    tool: 'terraform',
    pattern: /does not have a provider named|provider registry.{0,80} does not have/,
    provider: 'any',
    stage: 'init',
    cause: 'The registry has no provider at this source. A module that names none is taken to mean hashicorp/NAME.',
    fix: 'Give the source in required_providers, in every module that uses the provider. "terraform providers" shows which one lacks it.',
    left: 'nothing',
    variants: [
      {
        when: /hashicorp\/proxmox/,
        cause:
          'A module uses proxmox_* resources and names no source for them, so Terraform looks for hashicorp/proxmox. Modules do not inherit the source.',
        fix: 'Add required_providers with source = "telmate/proxmox" or "bpg/proxmox" to every such module. "tfpx lint-config" names them.',
      },
    ],
    report: telmateIssue(752),
  },
  {
    id: 'no-matching-release',
    tool: 'terraform',
    pattern: /no available releases match|does not match configured version constraint/,
    provider: 'any',
    stage: 'init',
    cause: 'No release meets the version constraints of all modules at once.',
    fix: '"terraform providers" lists the constraints. Make them agree on a release that exists.',
    left: 'nothing',
    variants: [
      {
        when: /locked provider/,
        cause: 'The lock file pins a release that the version constraints no longer allow.',
        fix: 'Run "terraform init -upgrade". If guests of an older major release exist, put the old constraint back and use "tfpx upgrade" instead.',
      },
      {
        when: /telmate\/proxmox/i,
        cause: 'Telmate 3.x has only release candidates, which no range matches: a constraint must name one exactly.',
        fix: 'Pin the same exact release in every module, as in version = "3.0.2-rc07". From 3.0.2 on, the number after rc has two digits.',
      },
    ],
  },
  {
    id: 'argument-of-other-release',
    tool: 'terraform',
    pattern:
      /^(?:Unsupported (?:argument|block type)|Missing required argument|Invalid resource type)|An argument named "\w{1,60}" is not expected/,
    stage: 'validate',
    cause: 'The HCL does not fit the installed release: it was written for another one, or has a typo.',
    fix: '"tfpx lint-config" lists all such arguments. If the HCL is for an older release, pin that one again and run "tfpx upgrade".',
    left: 'nothing',
    variants: [
      {
        when: /"(?:iso|cloudinit_cdrom_storage)" is not expected/,
        cause: `Telmate dropped iso and cloudinit_cdrom_storage after ${TELMATE.ignoresDiskBlocks.upTo}. Both are now drives in the disks block.`,
        fix: 'Pin the old release again and run "tfpx upgrade . --to telmate". With no state yet, "tfpx migrate-config . --to telmate" is enough.',
      },
      {
        provider: 'telmate',
        when: /"id" is required/,
        cause: `Since ${TELMATE.numbersDevices.from}, each network, usb and pci block needs an id.`,
        fix: 'Number the blocks from id = 0 in the order in which they stand, or let "tfpx upgrade . --to telmate" do it.',
      },
      {
        when: /^Invalid resource type/,
        cause:
          'The installed provider has no such type. Telmate and bpg share no type, and older releases lack the newer ones.',
        fix: 'Check source and version in required_providers against the documentation that the HCL follows.',
      },
    ],
    report: telmateIssue(1193),
  },
  {
    id: 'vanished-after-create',
    pattern: /(?:object|resource) was present, but now absent/,
    stage: 'apply',
    cause:
      'The provider made the change, and then could not find the result. Usually the login may create it but not see it.',
    fix: 'Grant VM.Audit, Pool.Audit and Datastore.Audit on /, to the API token too if it has privilege separation.',
    left: 'orphan',
    variants: [
      {
        when: /proxmox_virtual_environment_file\b/,
        cause:
          'The file was uploaded, but the datastore does not list it. It lists only the content types that it is set up for, and a new "local" has no snippets.',
        fix: 'Tick that content type under Datacenter, Storage. The login also needs Datastore.Audit and Datastore.Allocate there.',
        at: ['content_type'],
      },
    ],
    report: telmateIssue(1130),
  },
  {
    id: 'inconsistent-result',
    pattern: /Provider (?:produced inconsistent result|returned invalid result object) after apply/,
    stage: 'apply',
    cause:
      'The change was made, but the provider read back another value than it had planned for the attribute that the error names. That is a bug in the provider.',
    fix: say`Make a new {plan}, and write the value as Proxmox VE stores it. If the difference stays, try the newest release.`,
    left: 'tainted',
    report: bpgIssue(3022),
  },
  {
    id: 'inconsistent-plan',
    tool: 'terraform',
    pattern: /Provider produced (?:inconsistent final|invalid) plan/,
    cause: 'A value that the provider planned as known changed once the values that it depends on were known.',
    fix: 'Apply again: those values are known now. What depends on this resource has not been made yet.',
    left: 'nothing',
    variants: [
      {
        provider: 'telmate',
        when: /\.vmid\b/,
        cause: 'vmid = 0 is planned as the id 0, and the apply then picks another.',
        fix: 'Leave vmid out, or set it to null.',
        at: ['vmid'],
      },
    ],
    report: telmateIssue(1366),
  },
  {
    id: 'no-guest-address',
    pattern: /host for provisioner cannot be empty|Missing connection configuration for provisioner/,
    provider: 'any',
    stage: 'apply',
    cause:
      'The provisioner has no host. Either it has no connection block, or the guest reported no address: its agent is missing or slow, or it is off.',
    fix: 'Give the connection block a static address as host, or install qemu-guest-agent in the template and turn the agent on.',
    left: 'tainted',
    at: ['agent'],
    report: telmateIssue(262),
  },
  {
    id: 'empty-address-list',
    pattern: /^Invalid index[^]{0,4200}\bipv[46]_addresses\b/,
    provider: 'any',
    cause: 'The VM reported no addresses: its agent is off, missing or slow, or the VM is stopped.',
    fix: 'Wrap the expression in try(..., null), or use the static address. For a real one, install qemu-guest-agent and set agent.enabled.',
    left: 'nothing',
    report: bpgIssue(105),
  },
  {
    id: 'state-locked',
    tool: 'terraform',
    pattern: /^Error acquiring the state lock/,
    provider: 'any',
    stage: 'plan',
    cause:
      'Another run holds the lock of the state, or one that was killed left it behind, or the backend cannot be reached.',
    fix: 'Wait for that run. Only if you are sure that none is going on, run "terraform force-unlock" with the id of the lock.',
    left: 'nothing',
  },
];
