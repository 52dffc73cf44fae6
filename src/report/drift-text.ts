import type { DriftCause, DriftedValue, IgnoredEntry, MigrationReport } from '../migrate/engine/report.ts';
import { groupBy } from '../util/group.ts';
import { isJsonObject, type Json } from '../util/json.ts';
import { MASK } from '../util/secrets.ts';
import type { Paint } from './colour.ts';
import { printable } from './printable.ts';

const MAX_HIDDEN_SHOWN = 10;

const HEADINGS: Record<DriftCause, string> = {
  changed: 'Changed in Proxmox:',
  undeclared: 'An apply would have removed or reset these. If you took one out on purpose, take it out again:',
  larger: 'Larger than the HCL said, and a volume cannot shrink:',
  imported: 'Imported, and not yet in the HCL:',
};

/** As HCL spells it, on one line. */
function valueText(value: Json | undefined): string {
  if (value === null || value === undefined) return '(none)';
  if (Array.isArray(value)) return `[${value.map(valueText).join(', ')}]`;
  if (!isJsonObject(value)) return value === MASK ? MASK : JSON.stringify(value);
  const entries = Object.entries(value).map(([name, inner]) => `${name} = ${valueText(inner)}`);
  return entries.length > 0 ? `{ ${entries.join(', ')} }` : '{}';
}

const guestOf = ({ root, workspace, address }: Pick<DriftedValue, 'root' | 'workspace' | 'address'>): string =>
  [root, workspace, address].filter(Boolean).join(': ');

function driftSection(guest: string, values: DriftedValue[], paint: Paint): string[] {
  const lines = [...groupBy(values, ({ cause }) => cause)].flatMap(([cause, alike]) => [
    `  ${HEADINGS[cause]}`,
    ...alike.map(
      ({ path, before, after }) => `    ${printable(`${path}: ${valueText(before)} -> ${valueText(after)}`)}`,
    ),
  ]);
  return [`${paint('cyan', 'DRIFT')}  ${paint('bold', printable(guest))}`, ...lines];
}

function entryLines({ path, status, reason, hides }: IgnoredEntry): string[] {
  if (status === 'needless') return [`  ${path} hides nothing today. Without it, the plan is the same.`];
  if (status === 'unknown') return [`  ${path} may hide something: ${reason}.`];
  const lines = hides.slice(0, MAX_HIDDEN_SHOWN).map((hidden) => {
    const sides = `the HCL has ${valueText(hidden.after)}, the guest ${valueText(hidden.before)}`;
    return `    ${guestOf(hidden)}  ${hidden.path}: ${sides} (${hidden.verdict})`;
  });
  const more = hides.length - lines.length;
  return [`  ${path} hides:`, ...lines, ...(more > 0 ? [`    and ${more} more, which --format json lists`] : [])];
}

function ignoredSection(entries: IgnoredEntry[], paint: Paint): string[] {
  const [{ address, location }] = entries as [IgnoredEntry];
  const heading = [paint('cyan', 'IGNORED'), paint('bold', printable(address ?? ''))];
  if (location) heading.push(paint('dim', printable(`${location.file}:${location.line}`)));
  const lines = entries.flatMap(entryLines).map((line) => line.replace(/\S.*/s, printable));
  return [heading.join('  '), ...lines];
}

/** The values that `fix --drift` takes, and what `ignore_changes` hides. */
export function driftSections({ status, drift = [], ignored = [] }: MigrationReport, paint: Paint): string[][] {
  if (status === 'blocked') return [];
  const blocks = groupBy(ignored, ({ address, location }) => `${address} ${location?.file}`);
  return [
    ...[...groupBy(drift, guestOf)].map(([guest, values]) => driftSection(guest, values, paint)),
    ...[...blocks.values()].map((entries) => ignoredSection(entries, paint)),
  ];
}
