import type { Report } from '../lint/report.ts';
import type { MigrationReport } from '../migrate/report.ts';
import { type Masker, maskName } from '../util/masker.ts';

/** Fields of tfpx's own words, and of what a user must open or run. Any other field, new ones too, is masked. */
const KEPT = new Set([
  ...['rule', 'verdict', 'action', 'impact', 'level', 'accepted', 'by', 'expires', 'status', 'from', 'to', 'steps'],
  ...['location', 'files', 'plan', 'workspace', 'next'],
]);
/** Below these are the user's values, whatever their keys are called. */
const VALUES = new Set(['before', 'after']);

/** A copy of a report without secrets. Every format is written from it, so that none has to find an escaped secret. */
export function maskReport<Data extends Report | MigrationReport>(report: Data, masker: Masker): Data {
  /** A message may repeat its address, in a command to copy. */
  function maskText(text: string, address: string): string {
    const masked = masker.mask(text);
    if (masked === text || !address) return masked;
    const pieces = text.split(address).map((piece) => masker.mask(piece));
    return pieces.join(maskName(address));
  }

  function maskValue(value: unknown, address: string, isUsers: boolean): unknown {
    if (typeof value === 'string') return maskText(value, address);
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => maskValue(item, address, isUsers));
    const copy: Record<string, unknown> = { ...value };
    const own = !isUsers && typeof copy.address === 'string' ? copy.address : address;
    for (const key in copy) {
      const inner = copy[key];
      if (isUsers || VALUES.has(key)) copy[key] = maskValue(inner, '', true);
      else if (key === 'address' || key === 'path') copy[key] = typeof inner === 'string' ? maskName(inner) : inner;
      else if (!KEPT.has(key)) copy[key] = maskValue(inner, own, false);
    }
    return copy;
  }

  return maskValue(report, '', false) as Data;
}
