import { isDeepStrictEqual } from 'node:util';
import { parseExactJson } from '../../util/exact-json.ts';
import type { Json } from '../../util/json.ts';
import { pathsOf } from '../lines.ts';
import type { CoreRule } from '../rule.ts';

const isDocument = (value: Json): value is string => typeof value === 'string' && /^\s*[[{]/.test(value);

function sameDocument(before: Json, after: Json): boolean {
  if (!isDocument(before) || !isDocument(after)) return false;
  try {
    return isDeepStrictEqual(parseExactJson(before), parseExactJson(after));
  } catch {
    // It is not JSON, or is nested too deeply to compare.
    return false;
  }
}

export const jsonRespelled: CoreRule = {
  id: 'core/json-respelled',
  summary: 'A JSON document differs only in whitespace, key order or escapes.',
  checkPlan(change, report) {
    // Proxmox VE keeps a description or a file as text, whatever it holds.
    if (change.release) return;
    const lines = change.lines.filter(({ before, after }) => sameDocument(before, after));
    report.noise({
      lines,
      message: `Both sides of ${pathsOf(change, lines)} are the same JSON document, written another way.`,
      help: 'Write it as the provider stores it. Often jsonencode(jsondecode(...)) does that.',
    });
  },
};
