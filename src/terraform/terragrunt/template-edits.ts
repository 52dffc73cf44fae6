// Carries the edits of a generated file back to the template that it comes from.
import { diffArrays } from 'diff';
import { quote } from '../../hcl/edit/source-text.ts';
import { locate } from '../../hcl/locate.ts';
import type { Location } from '../../util/location.ts';
import { type Splice, textOf } from '../../util/span.ts';
import type { Template } from './generated.ts';
import { type Hole, STAND_INS, type Stretch } from './template.ts';
import { followed } from './written.ts';

/** Edits of the template's file, or the lines that need one and cannot take it. */
export interface TemplateEdits {
  splices: Splice[];
  stuck: Location[];
}

const STAND_IN = new RegExp(`(\\$\\$?\\{)?\\b${STAND_INS}\\.(generated_\\d+_\\d+)\\b(\\})?`, 'g');
/** An argument or entry whose value is one string. */
const STRING_SETTING = /\b(\w+)(\s*=\s*)"([^"\n]*)"/g;

const linesOf = (text: string): string[] => text.split(/(?<=\n)/).filter(Boolean);
const staysRendered = ({ role }: Hole): boolean => role === 'constant' || role === 'code';

/** Puts `fill(hole)` in the place of each stand-in. One that was part of a string may have become a whole expression. */
function filled(text: string, { stretches }: Template, fill: (hole: Hole) => string): string {
  const holes = new Map(stretches.flatMap((stretch) => stretch.holes).map((hole) => [hole.name, hole]));
  return text.replace(STAND_IN, (found, opening: string = '', name: string, closing: string = '') => {
    const hole = holes.get(name);
    if (!hole) return found;
    if (hole.role !== 'text') return `${opening}${fill(hole)}${closing}`;
    return opening && closing ? fill(hole) : `${opening}"${fill(hole)}"${closing}`;
  });
}

/** What Terragrunt will generate once `text` is written into the template. */
export function asRendered(text: string, template: Template | undefined): string {
  return template ? filled(text, template, ({ rendered }) => rendered) : text;
}

/** What `<<-` takes from the start of each line. */
function indentationOf({ file, stretches }: Template): string {
  const blanksAt = (text: string): string => /^[ \t]*/.exec(text)?.[0] ?? '';
  const line = stretches.find(({ text, holes }) => text.trim() !== '' && holes.length === 0);
  const written = line ? blanksAt(textOf(line, file.text)) : '';
  return written.slice(0, written.length - blanksAt(line?.text ?? '').length);
}

function asWritten(lines: string[], template: Template): string {
  const indentation = indentationOf(template);
  const text = lines.map((line) => (line.trim() === '' ? line : indentation + line)).join('');
  if (template.isVerbatim) return text;
  return filled(text.replace(/([$%])\{/g, '$1$1{'), template, (hole) => textOf(hole, template.file.text));
}

/**
 * A version or source such as `"~> ${local.version}"` keeps its interpolation, and the local gets the new value.
 * Returns the new lines with a stand-in for the hole, and the edit of the local.
 */
function keepConstant(
  hole: Hole,
  old: string,
  lines: string[],
  { config }: Template,
): { lines: string[]; splices: Splice[] } | undefined {
  const [, name, , before = ''] =
    [...old.matchAll(STRING_SETTING)].find(([, , , text]) => text?.includes(hole.rendered)) ?? [];
  const settings = lines.flatMap((line) => [...line.matchAll(STRING_SETTING)]).filter(([, other]) => other === name);
  const [setting, , equals, after = ''] = (settings.length === 1 && settings[0]) || [];
  if (hole.role !== 'constant' || !setting) return undefined;
  const at = before.indexOf(hole.rendered);
  const [head, tail] = [before.slice(0, at), before.slice(at + hole.rendered.length)];
  const [keptHead, keptTail] = after.startsWith(head) && after.endsWith(tail) ? [head, tail] : ['', ''];
  const value = after.slice(keptHead.length, after.length - keptTail.length);
  const written = `${name}${equals}"${keptHead}${STAND_INS}.${hole.name}${keptTail}"`;
  const edited = lines.map((line) => line.replace(setting, () => written));
  if (value === hole.rendered) return { lines: edited, splices: [] };

  const [part, ...others] = hole.parts;
  const local = config && part?.kind === 'interpolation' && others.length === 0 && followed(part.expression, config);
  if (!local || local.kind !== 'literal' || local.value !== hole.rendered) return undefined;
  return { lines: edited, splices: [{ start: local.start, end: local.end, text: quote(value) }] };
}

/** Lines that were replaced together: the stretches that they touch, and their new text. */
interface Hunk {
  start: number;
  end: number;
  stretches: Stretch[];
  lines: string[];
}

function hunksOf({ stretches }: Template, after: string): Hunk[] {
  const owners = stretches.flatMap((stretch) => linesOf(stretch.text).map(() => stretch));
  const before = stretches.flatMap(({ text }) => linesOf(text));
  const hunks: Hunk[] = [];
  let [line, open]: [number, Hunk | undefined] = [0, undefined];
  for (const { value, added, removed } of diffArrays(before, linesOf(after))) {
    if (added || removed) {
      const start = owners[line]?.start ?? stretches.at(-1)?.end ?? 0;
      if (!open) hunks.push((open = { start, end: start, stretches: [], lines: [] }));
      // A line may be added in the middle of what one interpolation gave.
      const inside = line > 0 && owners[line] === owners[line - 1] ? owners.slice(line, line + 1) : [];
      open.stretches = [...new Set([...open.stretches, ...(added ? inside : owners.slice(line, line + value.length))])];
      open.end = open.stretches.at(-1)?.end ?? open.end;
      if (added) open.lines.push(...value);
    } else open = undefined;
    if (!added) line += value.length;
  }
  return hunks;
}

/** Only the lines that changed are written anew, each with the interpolations that it had. */
export function templateEdits(template: Template, after: string): TemplateEdits {
  const edits: TemplateEdits = { splices: [], stuck: [] };
  for (const hunk of hunksOf(template, after)) {
    let { lines } = hunk;
    for (const { text, holes } of hunk.stretches) {
      for (const hole of holes.filter(staysRendered)) {
        const kept = keepConstant(hole, text, lines, template);
        if (!kept) edits.stuck.push(locate(template.file, hole.start));
        lines = kept?.lines ?? lines;
        edits.splices.push(...(kept?.splices ?? []));
      }
    }
    edits.splices.push({ start: hunk.start, end: hunk.end, text: asWritten(lines, template) });
  }
  return edits;
}

/** The directives and interpolations that give code, and have `pattern` in their own text. */
export function holesMatching({ file, stretches }: Template, pattern: RegExp): Location[] {
  return stretches
    .flatMap(({ holes }) => holes)
    .filter((hole) => hole.role === 'code' && pattern.test(textOf(hole, file.text)))
    .map(({ start }) => locate(file, start));
}
