import { attributeOf, attributesOf, blocksOf, insert, insertAt, remove } from '../../../hcl/edit/body.ts';
import { DraftAttribute, DraftBlock } from '../../../hcl/edit/draft.ts';
import { argument, operand } from '../../../hcl/edit/source-text.ts';
import { isSecretName } from '../../../util/secrets.ts';
import { constantRead } from '../../engine/config/references/renames.ts';
import type { ResourceDraft } from '../../engine/resource-draft.ts';
import type { Step } from '../../engine/route.ts';
import { knownValues } from '../../engine/values/convert.ts';
import { retire } from '../comments.ts';
import { inputOf } from '../moves.ts';

const each = (names: string[], reason: string): [string, string][] => names.map((name) => [name, reason]);

export const RETIRED_ON_VM = Object.fromEntries([
  ...each(['additional_wait', 'ci_wait', 'clone_wait', 'guest_agent_ready_timeout'], 'bpg waits for tasks'),
  ...each(['skip_ipv4', 'skip_ipv6', 'automatic_reboot_severity', 'force_create'], 'bpg has no such switch'),
  ...each(['os_type', 'os_network_config', 'preprovision', 'define_connection_info'], 'bpg provisions nothing'),
  ...each(['ssh_user', 'ssh_private_key', 'ssh_forward_ip'], 'it belongs in a connection block'),
  ...each(['bootdisk', 'kvm', 'ciupgrade'], 'Proxmox keeps it'),
  ...each(['pxe'], 'the boot order says it'),
  ...each(['force_recreate_on_change_of'], 'replace_triggered_by does that'),
]);

export const RETIRED_ON_CONTAINER = Object.fromEntries([
  ...each(['bwlimit', 'force', 'ignore_unpack_errors', 'restore', 'unique'], 'it acted only on creation'),
  ...each(['lock'], 'Proxmox keeps it'),
]);

/** Values that a new guest would no longer get, with what to do. */
const MISSED: Record<string, [isMissed: (value: unknown) => boolean, help: string]> = {
  kvm: [(on) => on === false, 'Existing guests keep it. Turn it off in the template for new ones.'],
  ciupgrade: [
    (on) => on === false,
    'Existing guests keep it. As root@pam, initialization.upgrade sets it for new ones.',
  ],
  restore: [(on) => on === true, 'bpg makes a container only from a template.'],
  force_recreate_on_change_of: [Boolean, 'Put the value in a terraform_data, and name that in replace_triggered_by.'],
};

function attributesUnder(block: DraftBlock): DraftAttribute[] {
  return [...attributesOf(block), ...blocksOf(block).flatMap(attributesUnder)];
}

/** Puts an attribute's own expression in place of `self.NAME`. A provisioner that runs on destroy may name nothing else. */
function inlineSelf({ block }: ResourceDraft, { name, text, expression }: DraftAttribute): void {
  const users = [...blocksOf(block, 'connection'), ...blocksOf(block, 'provisioner')];
  if (expression.kind !== 'literal' && users.some((user) => attributeOf(user, 'when')?.text === 'destroy')) return;
  for (const attribute of users.flatMap(attributesUnder)) {
    const isWhole = attribute.text === `self.${name}`;
    // A string joins the one around it. In a heredoc, an escape would be taken as it stands.
    const joins = /^"[^\\]*"$/.test(text) && /^(literal|template)$/.test(expression.kind);
    attribute.text = isWhole
      ? text
      : attribute.text.replace(new RegExp(`(?<!\\$)\\$\\{self\\.${name}\\}|\\bself\\.${name}\\b`, 'g'), (found) => {
          if (found.startsWith('self')) return operand(text);
          return joins ? text.slice(1, -1) : `\${${argument(text)}}`;
        });
  }
}

/** Settings that steered Telmate, or that bpg leaves to PVE. */
export function retiredSettings(reasons: Record<string, string>): Step {
  return {
    id: 'telmate-to-bpg/retired-settings',
    drops: { ...reasons, timeouts: 'bpg has timeout_* attributes' },
    migrate(resource) {
      const { block, renames } = resource;
      for (const timeouts of blocksOf(block, 'timeouts')) remove(block, timeouts);
      renames.set('timeouts', { refusal: 'Refer to the timeout_* attributes instead.' });
      for (const [name, reason] of Object.entries(reasons)) {
        const attribute = attributeOf(block, name);
        const isConstant = attribute?.expression.kind === 'literal' && !isSecretName(name);
        const refusal = `bpg has no such attribute: ${reason}. Refer to what you set it from.`;
        renames.set(
          name,
          isConstant ? { read: constantRead(attribute.text) } : { refusal, input: inputOf(resource, name) },
        );
        if (!attribute) continue;
        const [isMissed, help] = MISSED[name] ?? [];
        if (isMissed && help && knownValues(resource, block, name).some(isMissed))
          resource.warn({ at: attribute, path: name, message: `${name} was taken out, and no longer acts.`, help });
        inlineSelf(resource, attribute);
        retire(block, attribute);
      }
    },
  };
}

/** Telmate offered provisioners a connection of its own. bpg offers none, so each needs a host. */
export const connections: Step = {
  id: 'telmate-to-bpg/connections',
  migrate(vm) {
    const { block } = vm;
    const [shared] = blocksOf(block, 'connection');
    const remote = blocksOf(block, 'provisioner').filter(({ labels }) => labels[0] !== 'local-exec');
    const hasHost = (connection: DraftBlock | undefined): boolean => !!connection && !!attributeOf(connection, 'host');
    const [first] = remote.filter((provisioner) => !hasHost(blocksOf(provisioner, 'connection')[0]));
    if (first && !hasHost(shared)) {
      const connection = shared ?? insertAt(block, new DraftBlock('connection'), block.items.indexOf(first));
      insert(connection, new DraftAttribute('host', 'self.ssh_host'));
      for (const [name, old] of Object.entries({ user: 'ssh_user', private_key: 'ssh_private_key' })) {
        if (attributeOf(block, old) && !attributeOf(connection, name))
          insert(connection, new DraftAttribute(name, `self.${old}`));
      }
    }
    // bpg reads the password back as asterisks.
    const password = attributeOf(block, 'cipassword');
    if (password) inlineSelf(vm, password);
  },
};
