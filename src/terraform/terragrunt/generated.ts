import { dirname, resolve } from 'node:path';
import { parseExpression } from '../../hcl/parse.ts';
import { Sources } from '../../hcl/sources.ts';
import type { Expression, SourceFile, TemplatePart } from '../../hcl/syntax.ts';
import { attributeOf, blocksOf } from '../../hcl/walk.ts';
import { unlessRefused } from '../../util/errors.ts';
import { objectIn, stringIn } from '../../util/json.ts';
import { locate } from '../../hcl/locate.ts';
import type { Location } from '../../util/location.ts';
import { spell } from '../readers/source-pattern.ts';
import { terragruntFunctions } from './files-read.ts';
import { besideUnit, type Found, type Rendered } from './render.ts';
import { type Stretch, stretchesOf } from './template.ts';
import { followed, parsedFile } from './written.ts';

/** Where the text of a generated file is written. */
export interface Template {
  file: Pick<SourceFile, 'path' | 'text'>;
  /** Set for a heredoc, whose interpolations may name the locals of this file. */
  config?: SourceFile;
  /** Read with `file()`, so that nothing in it is escaped. */
  isVerbatim: boolean;
  stretches: Stretch[];
}

/** A file that a `generate` block writes into the cache. */
export interface Generated {
  label: string;
  /** As if it lay in the unit's folder, whose files Terragrunt copies over the source's. */
  path: string;
  rendered: string;
  /** What a migration reads and edits: `rendered`, with stand-ins if there is a template. */
  text: string;
  /** Terragrunt leaves it alone once it is in the cache. */
  isKept: boolean;
  location: Location;
  template?: Template;
}

const MARKER = 'END_OF_TEMPLATE_FILE';

/** A template file is read as a heredoc's lines are. Its spans start after the marker. */
function templateFile(path: string, text: string): { file: Template['file']; parts: TemplatePart[] } | undefined {
  const opening = `<<${MARKER}\n`;
  const parsed = unlessRefused(() => parseExpression(`${opening}${text}${text.endsWith('\n') ? '' : '\n'}${MARKER}`));
  if (parsed?.kind !== 'template') return undefined;
  const parts = parsed.parts.map((part) => {
    const [start, end] = [part.start - opening.length, part.end - opening.length];
    const isPadded = part.kind === 'text' && end > text.length;
    return isPadded ? { ...part, start, end: end - 1, value: part.value.slice(0, -1) } : { ...part, start, end };
  });
  return { file: { path, text }, parts };
}

/** The texts that `contents` may come from. A relative path may start from the unit or from the file that names it. */
function candidatesFor(
  contents: Expression,
  config: SourceFile,
  dir: string,
): (Omit<Template, 'stretches'> & { parts: TemplatePart[] })[] {
  if (contents.kind === 'template' && contents.heredoc) {
    return [{ file: config, config, isVerbatim: false, parts: contents.parts }];
  }
  const [written] = contents.kind === 'call' && /^(template)?file$/.test(contents.name) ? contents.arguments : [];
  if (!written || contents.kind !== 'call') return [];
  const spelt = spell(written, [config.body], terragruntFunctions(resolve(dir), resolve(config.path)));
  return [dirname(config.path), dir].flatMap((from) => {
    const path = besideUnit(dir, resolve(from, spelt));
    const text = unlessRefused(() => new Sources().read(path));
    if (text === undefined) return [];
    const whole: TemplatePart = { kind: 'text', start: 0, end: text.length, value: text };
    const isVerbatim = contents.name === 'file';
    const read = isVerbatim ? { file: { path, text }, parts: [whole] } : templateFile(path, text);
    return read ? [{ ...read, isVerbatim }] : [];
  });
}

function generatedBy(label: string, { value, file = '' }: Found, dir: string, index: number): Generated {
  const { path, contents, if_exists: ifExists } = objectIn(value);
  const rendered = stringIn(contents) ?? '';
  const config = parsedFile(file, new Sources());
  const block = config && blocksOf(config.body, 'generate').find(({ labels }) => labels[0] === label);
  const written = block && attributeOf(block, 'contents')?.expression;
  const [template] = (written ? candidatesFor(followed(written, config), config, dir) : []).flatMap(
    ({ parts, ...rest }) => {
      const stretches = stretchesOf(parts, rest.file.text, rendered, `generated_${index}`);
      return stretches ? [{ ...rest, stretches }] : [];
    },
  );
  return {
    label,
    path: besideUnit(dir, resolve(dir, stringIn(path) ?? '')),
    rendered,
    text: template?.stretches.map(({ text }) => text).join('') ?? rendered,
    isKept: ifExists === 'skip',
    location: block ? locate(config, block.start) : { file, line: 1, column: 1 },
    template,
  };
}

/** What the unit in `dir` generates. `exists` tells whether its source or its own folder has a file of some name. */
export function generatedFiles(dir: string, rendered: Rendered, exists: (name: string) => boolean): Generated[] {
  return [...rendered.generate].flatMap(([label, found], index) => {
    const { disable, path, if_exists: ifExists } = objectIn(found.value);
    const isInert = disable === true || (ifExists === 'skip' && exists(stringIn(path) ?? ''));
    return isInert ? [] : generatedBy(label, found, dir, index);
  });
}

/** For a place in one of the generated files, that in its template. Any other stays as it is. */
export function writtenAt(generated: readonly Generated[], place: Location): Location {
  const { template, location = place } = generated.find(({ path }) => path === place.file) ?? {};
  let linesLeft = place.line;
  const stretch = template?.stretches.find(({ text }) => (linesLeft -= text.match(/\n/g)?.length ?? 1) <= 0);
  return template && stretch ? locate(template.file, stretch.start) : location;
}
