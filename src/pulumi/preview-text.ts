import { InputError } from '../util/errors.ts';
import { DiffBody } from './diff-body.ts';
import type { Preview, Step } from './preview.ts';
import { typeOfUrn } from './urn.ts';

/** `~ proxmoxve:index/vmLegacy:VmLegacy: (update)`. With `--urns`, the URN stands in place of the type. */
const HEADER =
  /^\s*(?:[-+~!<>=*]{1,2} ?)?(urn:pulumi:.{1,2000}?|\w[\w.-]{0,200}:\S{1,500}): \(([a-z-]+)(\[retain\])?\)\W{0,8}$/;
const IDENTITY = /^\s*(?:~ )?\[(id|urn|provider)(?:=|: )(.*)\]\s*$/;
/** Where a resource's properties end: its outputs, a diagnostic, the summary, or the end of a pasted block. */
const END_OF_PROPERTIES =
  /^\s*(?:--outputs:--|(?:Resources|Diagnostics|Outputs|Policies):\s*$|```|~~~)|^(?:warning|error|info|debug|@) ?:? /;
const PART_OF_DIFF = /^(?:\s+\S|[+~-] |[\]}]$)/;
const COUNT = /^\W{0,40}(\d+) (?:to ([a-z-]+)|(create|update|delete|replace)d)\b/;
const FAILURE = /^\s*(?:error: |\d+ errored\s*$)/;
const BANNER =
  /^\W{0,8}(?:Previewing (?:update|destroy|refresh)|Updating|Destroying) \(|\bpulumi:pulumi:Stack |\[diff: [+~-]/;

const PREVIEWING = /^\W{0,8}Previewing (?:update|destroy|refresh)\b/;
const APPLYING = /^\W{0,8}(?:Updating|Destroying|Refreshing) \(/;

const MARKER_OF_OPERATION: Record<string, string> = { create: '+', delete: '-', 'delete-replaced': '-' };

/** One preview's share of a log. */
interface Section {
  name: string;
  lines: readonly string[];
  /** How many lines of the log come before it. */
  offset: number;
  /** Is told which lines of the log were read. */
  onRead: (start: number, end: number) => void;
}

function readStep({ name, lines, offset, onRead }: Section, start: number, end: number): Step {
  const [, subject = '', op = '', retained] = HEADER.exec(lines[start] ?? '') ?? [];
  const identity = new Map<string, string>();
  let first = start + 1;
  for (; first < end; first++) {
    const [, key, value = ''] = IDENTITY.exec(lines[first] ?? '') ?? [];
    if (key) identity.set(key, value.split(' => ').at(-1) ?? value);
    else if (lines[first]?.trim() !== '') break;
  }

  const rest = lines.slice(first, end);
  const length = rest.findIndex((line) => END_OF_PROPERTIES.test(line));
  const properties = length < 0 ? rest : rest.slice(0, length);
  const body = new DiffBody(properties);
  const sides = body.read(MARKER_OF_OPERATION[op] ?? '~');
  const type = typeOfUrn(subject) ?? subject;
  // The program's own output may follow a resource. More of a diff may not, unless the text was cut in that line.
  const unread = properties.slice(body.index, end === lines.length && length < 0 ? -1 : undefined);
  if (unread.some((line) => PART_OF_DIFF.test(line))) {
    if (!type.startsWith('proxmoxve:')) body.inexact.push([]);
    else {
      throw new InputError(
        `Line ${offset + first + body.index + 1} of ${name} is inside a resource, but is not as Pulumi prints it. ` +
          'Restore it, or lint the output of "pulumi preview --json".',
      );
    }
  }
  onRead(offset + start, offset + first + body.index);
  return {
    urn: identity.get('urn') ?? subject,
    type,
    op,
    id: identity.get('id'),
    provider: identity.get('provider'),
    ...sides,
    replacePaths: [],
    retained: retained !== undefined,
    inexact: body.inexact,
    partial: body.partial,
  };
}

function readCounts(lines: readonly string[]): Map<string, number> | undefined {
  const summary = lines.findLastIndex((line) => line.trim() === 'Resources:');
  if (summary < 0) return undefined;
  const counts = new Map<string, number>();
  for (const line of lines.slice(summary + 1)) {
    const [, count, planned, done] = COUNT.exec(line) ?? [];
    if (count) counts.set(planned ?? done ?? '', Number(count));
  }
  return counts;
}

const isHeader = (line: string): boolean => line.includes(': (') && HEADER.test(line);

function readSection(section: Section): Preview | undefined {
  const { name, lines } = section;
  const starts = lines.flatMap((line, index) => (isHeader(line) ? index : []));
  const errored = lines.some((line) => FAILURE.test(line));
  if (starts.length === 0) {
    if (!lines.some((line) => BANNER.test(line))) return undefined;
    if (errored)
      throw new InputError(`${name} is the log of a preview that failed. Fix the error in it, and preview again.`);
    throw new InputError(
      `${name} is Pulumi's table view, which shows no values. Run "pulumi preview --json", or "pulumi preview --diff".`,
    );
  }
  const steps = starts.map((start, index) => readStep(section, start, starts[index + 1] ?? lines.length));
  const counts = readCounts(lines);
  // Without the summary, the last resource may have lost the properties at its end.
  if (!counts) steps.at(-1)?.inexact.push([]);
  return { steps, counts, errored };
}

/** Reads each `pulumi preview --diff` of a log. The steps that `up` repeats as it applies them belong to their preview. */
export function readPreviewText(lines: readonly string[], name: string, onRead: Section['onRead']): Preview[] {
  const offsets = [0];
  let state: 'before' | 'inside' | 'after' = 'before';
  for (const [index, line] of lines.entries()) {
    const isBanner = PREVIEWING.test(line);
    if (isBanner) onRead(index, index + 1);
    if (isBanner || isHeader(line)) {
      if (state === 'after' || (state === 'inside' && isBanner)) offsets.push(index);
      state = 'inside';
    } else if (state !== 'before' && line.trim() === 'Resources:') state = 'after';
    else if (APPLYING.test(line)) state = 'inside';
  }
  return offsets.flatMap(
    (offset, index) => readSection({ name, lines: lines.slice(offset, offsets[index + 1]), offset, onRead }) ?? [],
  );
}
