import type { Diagnosis } from '../diagnose/diagnosis.ts';
import type { Report } from '../lint/report.ts';
import type { MigrationReport } from '../migrate/engine/report.ts';
import type { Json } from '../util/json.ts';
import { type Masker, maskName } from '../util/masker.ts';
import { holdsNothing } from '../util/secrets.ts';

/** Fields of tfpx's own words, and of what a user must open or run. Any other field, new ones too, is masked. */
const KEPT = new Set([
  ...['rule', 'verdict', 'action', 'impact', 'level', 'accepted', 'by', 'expires', 'status', 'from', 'to', 'steps'],
  ...['location', 'files', 'plan', 'root', 'workspace', 'next', 'fixedIn', 'fixCommand', 'upgrades', 'cause'],
]);
/** Below these are the user's values, whatever their keys are called. */
const VALUES = new Set(['before', 'after']);

/**
 * A report without secrets. Every format is written from it, so that none has to find an escaped secret.
 * It copies only the parts that change, since a large report has few.
 */
export function maskReport<Data extends Report | MigrationReport | Diagnosis>(report: Data, masker: Masker): Data {
  /** The lines that were last found to hold no secret, by their place. Resources that are alike share most of theirs. */
  const harmless: unknown[] = [];
  let addressesMet = 0;

  /** A message may repeat its address, in a command to copy. The text around that is the same for many resources. */
  function maskText(text: string, address: string): string {
    if (!address || !text.includes(address)) return masker.mask(text);
    addressesMet += 1;
    const pieces = text.split(address).map((piece) => masker.mask(piece));
    return pieces.join(maskName(address));
  }

  function maskValue(value: unknown, address: string, isUsers: boolean, isLines = false): unknown {
    if (typeof value === 'string') return maskText(value, address);
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) {
      let items: unknown[] = value;
      for (let at = 0; at < value.length; at++) {
        const item: unknown = value[at];
        if (isLines && item === harmless[at]) continue;
        const metBefore = addressesMet;
        const masked = maskValue(item, address, isUsers);
        if (masked === item) {
          if (isLines && addressesMet === metBefore) harmless[at] = item;
          continue;
        }
        if (items === value) items = [...items];
        items[at] = masked;
      }
      return items;
    }
    const fields = value as Record<string, unknown>;
    const own = !isUsers && typeof fields.address === 'string' ? fields.address : address;
    let result = fields;
    for (const key in fields) {
      const inner = fields[key];
      if (holdsNothing(inner as Json) || (!isUsers && KEPT.has(key))) continue;
      const isName = !isUsers && (key === 'address' || key === 'path') && typeof inner === 'string';
      const masked = isName
        ? maskName(inner)
        : maskValue(inner, own, isUsers || VALUES.has(key), !isUsers && key === 'changes');
      if (masked !== inner) result = { ...result, [key]: masked };
    }
    return result;
  }

  return maskValue(report, '', false) as Data;
}
