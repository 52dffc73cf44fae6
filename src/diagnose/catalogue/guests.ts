import { BPG } from '../../providers/bpg/releases.ts';
import { TELMATE } from '../../providers/telmate/releases.ts';
import { either, say } from '../../rules/phrase.ts';
import { bpgIssue, telmateIssue, type KnownError } from '../known-error.ts';
import { NODE } from './access.ts';

export const FEWER_AT_ONCE = either(
  'Make fewer guests at once: terraform apply -parallelism=1',
  'Make fewer guests at once: pulumi up --parallel 1',
);

/** Creating, changing, starting and destroying a guest. */
export const GUESTS: readonly KnownError[] = [
  {
    id: 'guest-deleted',
    pattern: /\bvm '(?:id-)?\d{1,9}' not found|guest with ID '\d{1,9}' does not exist/,
    provider: 'telmate',
    cause: 'No guest with this id is visible. It was deleted outside Terraform, or the login lacks VM.Audit on it.',
    fix: 'If it still exists, grant VM.Audit. Only if it is gone, take it out of the state with "terraform state rm". If the id is that of a template, correct it.',
    left: 'nothing',
    at: ['clone_id', 'clone', 'vmid'],
    report: telmateIssue(399),
  },
  {
    id: 'template-not-found',
    pattern: /\bvm '.{1,200}' not found/,
    provider: 'telmate',
    stage: 'apply',
    cause: 'No template of this name is visible. Either the name is wrong, or the login may not see it.',
    fix: "Set clone to the template's name, exactly as Proxmox VE shows it. Grant VM.Audit and VM.Clone on it, to the API token too if that has privilege separation.",
    left: 'nothing',
    at: ['clone'],
    report: telmateIssue(241),
  },
  {
    id: 'agent-not-running',
    pattern:
      /guest agent is not running|waiting for the QEMU agent|Guest Agent is enabled but|No QEMU guest agent configured/i,
    mayBeWarning: true,
    cause:
      'The agent is turned on for the VM, so the provider waits for it, but qemu-guest-agent is not running in the guest.',
    fix: 'Install and enable qemu-guest-agent in the template, or turn the agent off for this VM.',
    left: 'tainted',
    at: ['agent'],
    variants: [
      {
        provider: 'telmate',
        releases: { from: '3.0.2-rc04', upTo: '3.0.2-rc04' },
        cause: 'On Proxmox VE 9, this release fails at once if the agent is not up yet, instead of waiting for it.',
        fix: 'The guest must still run qemu-guest-agent.',
      },
      {
        provider: 'telmate',
        fix: 'Install and enable qemu-guest-agent in the template, or set agent = 0. With define_connection_info = false, the provider does not wait for an address.',
      },
      {
        provider: 'bpg',
        fix: say`Install and enable qemu-guest-agent in the template, or set {agent.enabled = false}. From bpg ${BPG.skipsAgentLookup.before}, {agent.wait_for_ip.disabled = true} skips the wait.`,
      },
    ],
    report: telmateIssue(840),
  },
  {
    id: 'id-taken',
    pattern:
      /config file already exists|next available VM identifier|\b(?:VM|CT) \d{1,9} already exists|duplicate VM ID|vmId: \d{1,9} already in use/i,
    stage: 'apply',
    cause:
      'Another guest has this id. Proxmox VE reserves none, so guests that are made at once can pick the same. Or an earlier failed run left a guest behind.',
    fix: 'Give each guest a fixed id of its own. If the guest with that id is left from a failed run, delete or import it.',
    left: 'nothing',
    at: ['vmid', 'vm_id'],
    variants: [
      {
        provider: 'telmate',
        releases: { upTo: '3.0.1-rc4' },
        cause:
          'This release makes four guests at once by default, and they can pick the same id. Or an earlier failed run left a guest with that id.',
        fix: 'Or set pm_parallel = 1, or fixed ids. Delete or import a guest that was left behind.',
      },
      {
        provider: 'bpg',
        releases: { before: '0.66.0' },
        cause: 'This release can hand out one id twice. Or an earlier failed run left a guest with that id.',
        fix: say`Or give each guest a {vm_id}. Delete or import a guest that was left behind.`,
      },
    ],
    report: telmateIssue(1136),
  },
  {
    id: 'lock-timeout',
    pattern: /can't lock file|cfs-lock .{0,100}(?:timeout|timed out)|got lock request timeout/,
    stage: 'apply',
    cause: 'Another task held the lock for too long. Usually several clones share one template or one storage.',
    fix: FEWER_AT_ONCE,
    left: 'depends',
    at: ['clone'],
    report: bpgIssue(995),
  },
  {
    id: 'guest-locked',
    pattern: /\b(?:VM|CT) (?:\d{1,9} )?is locked \([\w-]{1,30}\)/,
    stage: 'apply',
    cause: 'Proxmox VE has locked the guest for the task that the error names, such as a backup or a clone.',
    fix: 'Wait until that task ends. If the task log shows that none is running, the lock is stale: run "qm unlock ID", or "pct unlock ID" for a container.',
    left: 'depends',
  },
  {
    id: 'no-quorum',
    pattern: /cluster not ready - no quorum/,
    stage: 'apply',
    cause: "Too few of the cluster's nodes are up, so Proxmox VE takes no change to any configuration.",
    fix: 'See "pvecm status", and bring the missing nodes back.',
    left: 'depends',
  },
  {
    id: 'already-running',
    pattern: /\b(?:VM|CT) \d{1,9} (?:is )?already running/,
    stage: 'apply',
    cause: 'The guest was started twice, by the provider or by HA. The first start worked.',
    fix: 'Read the first start task in Proxmox VE, and remove the cause of any warning in it.',
    left: 'unknown',
    variants: [
      {
        provider: 'telmate',
        releases: { upTo: '2.9.14' },
        when: /VM \d/,
        cause:
          'The first start ended with a warning, which this release takes for a failure and retries. The usual warnings are iothread on another controller than virtio-scsi-single, and OVMF without an EFI disk.',
        fix: 'Or set scsihw = "virtio-scsi-single", or drop iothread.',
        left: 'tainted',
        at: ['disk.iothread', 'bios'],
      },
      {
        provider: 'telmate',
        releases: TELMATE.startsNewContainerTwice,
        when: /CT \d/,
        cause: 'This release creates the container running, and then starts it again.',
        left: 'orphan',
        at: ['start'],
      },
      {
        provider: 'telmate',
        releases: { from: TELMATE.startsNewVmTwice.from },
        when: /VM \d/,
        cause: 'The provider creates a VM that is no clone running, and then starts it again.',
        fix: 'Use 3.0.2-rc07, or create the VM with power_state = "stopped".',
        left: 'orphan',
      },
    ],
    report: telmateIssue(460),
  },
  {
    id: 'not-shut-down',
    pattern:
      /is running - destroy failed|^Still destroying|VM quit\/powerdown failed|unable to (?:remove|destroy) (?:VM|CT) \d{1,9}.{0,20}(?:used in HA|is running)/,
    cause:
      'The guest does not shut down. It ignores the request, as it does when the agent is turned on but not running, or HA holds it.',
    fix: 'Take the guest out of HA, stop it with "qm stop VMID" or "pct stop VMID", and run again.',
    left: 'tainted',
    at: ['hastate', 'stop_on_destroy', 'agent'],
    variants: [
      {
        provider: 'telmate',
        releases: { upTo: '3.0.2-rc04' },
        when: /destroy failed|used in HA/,
        cause:
          'The guest was still running. On Proxmox VE 9, this release does not get a guest that is under HA to stop.',
        fix: 'Or take the guest out of HA, stop it, and run again.',
      },
      {
        provider: 'bpg',
        fix: say`Stop it with "qm stop VMID", after taking it out of HA. For the next time, set {stop_on_destroy = true} and {apply} that before you destroy the VM.`,
      },
    ],
    report: bpgIssue(1255),
  },
  {
    id: 'restart-forbidden',
    pattern: /guest needs to be rebooted/,
    provider: 'telmate',
    stage: 'apply',
    cause: 'The change takes a restart, which automatic_reboot = false forbids. It is pending in Proxmox VE.',
    fix: 'Restart the guest yourself, or allow it. With automatic_reboot_severity = "warning", the apply does not fail.',
    left: 'tainted',
    at: ['automatic_reboot'],
    variants: [
      {
        provider: 'telmate',
        releases: TELMATE.invertsAutomaticReboot,
        cause: 'This release tests automatic_reboot the wrong way round, so it refuses a restart that is allowed.',
      },
    ],
  },
  {
    id: 'guest-protected',
    pattern: /protection mode enabled/,
    cause: 'The guest has protection turned on, which forbids removing it or its disks.',
    fix: say`If you mean to lose them, turn protection off in a run of its own first. If not, find what in the {plan} removes them.`,
    left: 'nothing',
    at: ['protection'],
  },
  {
    id: 'guest-on-other-node',
    pattern: /Configuration file '.{1,200}' does not exist/,
    cause: 'The guest is not on the node that was asked. It was migrated, by hand or by HA, or it is gone.',
    fix: say`Set the node to the one that the guest is on now. If HA moves it, ignore changes to the node.`,
    left: 'depends',
    at: NODE,
    variants: [
      {
        provider: 'telmate',
        releases: TELMATE.cannotMigrate,
        cause: 'This release does not migrate a VM: it takes a new target_node for the place where the VM already is.',
        fix: 'Or set target_node to the node that the VM is on.',
      },
      {
        provider: 'bpg',
        releases: { before: '0.93.0' },
        cause: 'This release does not wait for a migration that HA carries out, and asks the new node too early.',
        fix: say`Until then, set {node_name} to the node that the guest is on.`,
      },
    ],
    report: telmateIssue(1343),
  },
  {
    id: 'already-in-pool',
    pattern: /is already a pool member|belongs already to pool/,
    stage: 'apply',
    cause:
      'The guest is in a pool already, but the state does not say so. The provider cannot read pools without Pool.Audit.',
    fix: say`Grant Pool.Audit. If the guest was imported, take it out of the pool once in Proxmox VE, and let the next {apply} add it.`,
    left: 'tainted',
    at: ['pool', 'pool_id'],
    variants: [
      {
        provider: 'bpg',
        releases: { before: BPG.readsPool.from },
        cause:
          'This release does not read the pool of a VM, so after an import it adds the VM to the pool that it is in.',
        fix: say`Or take the VM out of the pool once in Proxmox VE, and let the next {apply} add it.`,
      },
    ],
    report: bpgIssue(2234),
  },
  {
    id: 'task-warnings',
    pattern: /\bWARNINGS: \d/,
    stage: 'apply',
    cause: 'The task succeeded with warnings, and the provider took that for a failure.',
    fix: 'Read the warning in the task log of Proxmox VE, and remove its cause. A container with a recent systemd wants the nesting feature.',
    left: 'orphan',
    variants: [
      {
        provider: 'bpg',
        releases: { before: '0.99.0' },
        when: /container|vzcreate|vzclone/i,
        cause: 'The container was made, but its task had warnings, which this release takes for a failure.',
        fix: say`The usual warning ends with {features.nesting = true}.`,
        at: ['features'],
      },
      {
        provider: 'bpg',
        releases: { before: '0.57.1' },
        when: /clon/,
        cause: 'The VM was cloned, but the task had warnings, which this release takes for a failure.',
      },
    ],
    report: bpgIssue(2700),
  },
  {
    id: 'ssh-key-invalid',
    pattern: /SSH public key validation error|invalid urlencoded string|ssh: no key found/i,
    cause:
      'One of the SSH keys is no public key on a line of its own. It may be a private key, the path of a file, or indented.',
    fix: either(
      'Pass the content of the .pub file, trimmed: trimspace(file("key.pub")).',
      'Pass the content of the .pub file, without the space around it.',
    ),
    left: 'depends',
    at: ['sshkeys', 'ssh_public_keys', 'initialization.user_account.keys'],
    variants: [
      {
        provider: 'telmate',
        releases: { upTo: '2.9.12' },
        when: /urlencoded/,
        cause: "This release does not encode a colon in a key's comment.",
        fix: 'Or take the colon out.',
      },
      {
        provider: 'telmate',
        releases: TELMATE.rejectsBlankKeyLines,
        when: /no key found/,
        cause: 'This release rejects a blank or indented line among the keys, as a heredoc leaves.',
        fix: 'Or wrap the value in trimspace().',
      },
    ],
    report: telmateIssue(846),
  },
  {
    id: 'unknown-parameter',
    pattern: /property is not defined in schema/,
    stage: 'apply',
    cause: 'The provider sent a parameter that this version of Proxmox VE does not have. The error names it.',
    fix: 'Remove that setting, or upgrade Proxmox VE. If you never set it, try another release of the provider.',
    left: 'depends',
    variants: [
      {
        provider: 'telmate',
        releases: TELMATE.sendsPoolAsSetting,
        when: /\bpool\b/,
        cause: "This release sends pool among the VM's settings, where Proxmox VE has no such parameter.",
        fix: 'Or leave pool out.',
        left: 'tainted',
        at: ['pool'],
      },
    ],
    report: telmateIssue(918),
  },
  {
    id: 'name-invalid',
    pattern: /(?:does not look like|must be) a valid DNS name/,
    cause: "A guest's name is a DNS name, so it may have no underscore and no space.",
    fix: 'Use only letters, digits, hyphens and dots.',
    left: 'depends',
    at: ['name', 'hostname', 'initialization.hostname'],
    report: bpgIssue(1582),
  },
  {
    id: 'boot-order',
    pattern: /invalid bootorder/,
    stage: 'apply',
    cause: 'The boot order names a device that the VM does not have, or that this update removes.',
    fix: 'Declare that device, or take it out of the boot order.',
    left: 'tainted',
    at: ['boot', 'boot_order'],
    report: telmateIssue(1184),
  },
  {
    id: 'ha-groups',
    pattern: /ha groups have been migrated to rules/i,
    cause: 'Proxmox VE 9 has replaced HA groups with HA rules.',
    fix: 'Drop the group, and make a node affinity rule instead. bpg has a resource for rules from 0.99.0.',
    left: 'depends',
    at: ['hagroup', 'group'],
    report: telmateIssue(1380),
  },
  {
    id: 'cdrom-set-and-deleted',
    pattern: /can't use '-\w{1,20}' and '?-delete/,
    stage: 'apply',
    cause: 'The provider asked to set and to delete the same key in one request.',
    fix: 'Make the two changes in separate runs, or try the newest release.',
    left: 'depends',
    variants: [
      {
        provider: 'bpg',
        releases: BPG.setsAndDeletesCdrom,
        when: /'-(?:ide|sata|scsi)\d/,
        cause: 'This release both sets and deletes a CD drive that is not enabled.',
        at: ['cdrom'],
      },
    ],
  },
  {
    id: 'start-failed',
    pattern: /QEMU exited with code|KVM virtualisation configured, but not available|bridge '.{1,40}' does not exist/,
    stage: 'apply',
    cause:
      'The guest is set up, but cannot start on this node. The usual causes are a missing bridge, a CPU type that the node lacks, too little memory, and no KVM.',
    fix: 'Run "qm start VMID" on the node, which prints the reason.',
    left: 'tainted',
    report: bpgIssue(502),
  },
];
