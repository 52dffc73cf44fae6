import type { Release } from '../../providers/releases.ts';
import { has } from '../../providers/telmate/releases.ts';
import { apply } from '../../pve/apply.ts';
import { parseEntry } from '../../pve/entry-text.ts';
import { configure } from '../../pve/calls.ts';
import { configOfFacts } from '../../pve/facts.ts';
import { groupBy } from '../../util/group.ts';
import { currentMasker } from '../../util/masker.ts';
import { shellWord } from '../../util/shell.ts';
import { isRunning } from './power.ts';
import type { Message, Remark } from './report.ts';
import type { Instance } from './route.ts';

type WayOut = Pick<Message, 'help' | 'onNode'>;

export const AGAIN = 'collect new guest facts, and migrate again';

/** Whether a change that waits for the guest's restart would be in every plan of the target. */
export const showsPending = (instance: Instance, target: Release): boolean =>
  target.provider === 'telmate' &&
  has(target, 'plansPendingChanges') &&
  instance.guest?.kind === 'vm' &&
  isRunning(instance);

/** The way out of a blocker that some commands on the guest's node end. `remark` follows them in the help. */
export function runOnNode({ guest }: Instance, commands: string[][], remark = ''): WayOut {
  const lines = commands.map((words) => words.map(shellWord).join(' '));
  return {
    help: `Run \`${lines.join(' && ')}\`${remark}. Then ${AGAIN}.`,
    onNode: { node: guest?.node ?? null, commands: lines },
  };
}

/** The same for keys of the guest's configuration. Null deletes one. */
export function setInProxmox(
  instance: Instance,
  target: Release,
  keys: Record<string, string | null>,
  remark = '',
): WayOut {
  const { guest, facts } = instance;
  const [kind, vmid] = [guest?.kind ?? 'vm', String(guest?.vmid)];
  const set = Object.entries(keys).flatMap(([key, text]) => (text === null ? [] : [[key, text] as const]));
  const deleted = Object.keys(keys).filter((key) => keys[key] === null);
  const flags = [...set, ...(deleted.length > 0 ? [['delete', deleted.join()]] : [])];
  const command = [kind === 'vm' ? 'qm' : 'pct', 'set', vmid, ...flags.flatMap(([key, text]) => [`--${key}`, text])];

  const request = configure(
    set.map(([key, text]) => [key, parseEntry(kind, key, text)]),
    deleted,
  );
  const waits =
    showsPending(instance, target) &&
    facts &&
    apply({ config: configOfFacts(facts), facts }, [request]).held.length > 0;
  if (!waits) return runOnNode(instance, [command], remark);
  return runOnNode(instance, [command, ['qm', 'reboot', vmid]], `${remark}. Until that restart, no plan is empty`);
}

const isReboot = (command: string): boolean => command.startsWith('qm reboot ');

function linesFor(blockers: Remark[]): string[] {
  const commandsOf = ({ onNode }: Remark): string[] => onNode?.commands ?? [];
  const reboots = [...new Set(blockers.flatMap(commandsOf).filter(isReboot))];
  return [
    ...[...groupBy(blockers, ({ message }) => message)].flatMap(([message, alike]) => [
      `# ${message.replace(/[\p{Cc}\s]+/gu, ' ')}`,
      ...new Set(alike.flatMap(commandsOf).filter((command) => !isReboot(command))),
    ]),
    ...(reboots.length > 0
      ? ['# These RESTART running VMs, so that their pending changes take effect.', ...reboots]
      : []),
  ];
}

/** All the blockers' commands as one script, or null. One that holds a secret would be printed masked, and is left out. */
export function scriptOf(blockers: Remark[]): string | null {
  const isPrintable = (command: string): boolean =>
    !/[^ -~]/.test(command) && currentMasker().mask(command) === command;
  const ended = blockers.filter(({ onNode }) => onNode?.commands.every(isPrintable));
  const nodes = [...groupBy(ended, ({ onNode }) => shellWord((onNode?.node ?? '').replace(/[^\w.-]/g, '')))];
  if (nodes.length === 0) return null;
  // qm and pct know only the guests of the node that they run on.
  const body = nodes.flatMap(([node, own]) =>
    nodes.length === 1
      ? linesFor(own)
      : [`if [ "$(hostname -s)" = ${node} ]; then`, ...linesFor(own).map((line) => `  ${line}`), 'fi'],
  );
  const where = nodes.map(([node]) => node).join(', then on ');
  return ['#!/bin/sh', `# Run as root on ${where}.`, 'set -e', ...body, ''].join('\n');
}
