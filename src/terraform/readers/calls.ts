// What a folder calls. It is not the user's subject, so a file that does not parse is read as far as it can be.
import { existsSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { isConfigurationFile } from '../../hcl/file-names.ts';
import { initParser, parseFile } from '../../hcl/parse.ts';
import { Sources } from '../../hcl/sources.ts';
import type { Body, Expression } from '../../hcl/syntax.ts';
import { attributeOf, blocksOf } from '../../hcl/walk.ts';
import { unlessRefused } from '../../util/errors.ts';
import { stringIn } from '../../util/json.ts';
import { jsonBlocks, parseJsonFile } from '../backend/settings.ts';
import { filesRead, terragruntFunctions } from '../terragrunt/files-read.ts';
import { UNIT_FILES } from '../terragrunt/unit-file.ts';
import { ANY, localPathOf, spell } from './source-pattern.ts';

export interface Call {
  /** From the calling folder. It may hold `ANY`. */
  path: string;
  /** The file that makes the call. */
  file: string;
}

export interface Calls {
  calls: Call[];
  hasBackend: boolean;
  /** The files that a Terragrunt unit includes. */
  includes: string[];
  /** Those and the other files that it reads. They may hold `ANY`. */
  reads: string[];
}

/** A `source` or `path`: an expression, or the text that JSON or a broken file gives. */
type Written = Expression | string;

interface Outline {
  path: string;
  body?: Body;
  sources: Written[];
  includes: Written[];
  hasBackend?: boolean;
}

const MODULE = /\bmodule\b["\s/]/;
const BACKEND = /\bbackend\s+"?\w+"?\s*\{|\bcloud\s*\{|"(backend|cloud)"\s*:/;
const withoutTemplates = (text: string): string => text.replace(/[$%]\{.*\}/s, ANY);

function outlineOfHcl(path: string, text: string, isUnit: boolean): Outline {
  const { body } = parseFile(path, text);
  const written = (type: string, name: string): Expression[] =>
    blocksOf(body, type).flatMap((block) => attributeOf(block, name)?.expression ?? []);
  const settings = blocksOf(body, 'terraform').flatMap((block) => blocksOf(block));
  return {
    path,
    body,
    sources: written(isUnit ? 'terraform' : 'module', 'source'),
    includes: written('include', 'path'),
    hasBackend: settings.some(({ type }) => type === 'backend' || type === 'cloud'),
  };
}

function outlineOfJson(path: string, text: string, isUnit: boolean): Outline {
  const { module, terraform, include } = parseJsonFile(path, text);
  const written = (blocks: typeof module, name: string): string[] =>
    jsonBlocks(blocks)
      .flatMap((block) => [block, ...Object.values(block).flatMap(jsonBlocks)])
      .flatMap((block) => stringIn(block[name]) ?? [])
      .map(withoutTemplates);
  const hasBackend = jsonBlocks(terraform).some(({ backend, cloud }) => backend ?? cloud);
  return {
    path,
    sources: written(isUnit ? terraform : module, 'source'),
    includes: written(include, 'path'),
    hasBackend,
  };
}

/** Takes every `source` in the text. A file that is closed or encrypted may call anything. */
function outlineOfBroken(path: string, text: string | undefined, isUnit: boolean): Outline {
  if (text === undefined || text.includes('\0')) return { path, sources: [ANY], includes: [] };
  const found = [...text.matchAll(/\bsource"?\s*[=:]\s*(?:"((?:\$\{[^}\n]*\}|[^"\n])*)")?/g)];
  const sources = found.map(([, source = ANY]) => withoutTemplates(source));
  return { path, sources, includes: isUnit && /\binclude\b/.test(text) ? [ANY] : [], hasBackend: BACKEND.test(text) };
}

const textOf = (path: string): string | undefined => unlessRefused(() => new Sources().read(path) ?? '');

function outlineOf(path: string, text: string | undefined, isUnit: boolean): Outline {
  const read = path.endsWith('.json') ? outlineOfJson : outlineOfHcl;
  const outline = text === undefined ? undefined : unlessRefused(() => read(path, text, isUnit));
  return outline ?? outlineOfBroken(path, text, isUnit);
}

/** A unit's own `source` wins over one that it includes. Both start from the unit's folder. */
function callsOfUnit(dir: string, file: string): Omit<Calls, 'hasBackend'> {
  const spelt = ({ path, body }: Outline, written: Written[]): string[] =>
    written.map((it) => (typeof it === 'string' ? it : spell(it, body ? [body] : [], terragruntFunctions(dir, path))));
  const callsIn = (outline: Outline): Call[] =>
    spelt(outline, outline.sources).flatMap((source) => {
      // Terragrunt also takes a path that does not start with a dot.
      const isFolder = !isAbsolute(source) && existsSync(join(dir, source));
      const path = isFolder ? source : localPathOf(source);
      return path ? [{ path, file: outline.path }] : [];
    });
  const own = outlineOf(file, textOf(file), true);
  const includes = spelt(own, own.includes).map((path) => resolve(dir, path));
  const inherited = (path: string): Call[] =>
    path.includes(ANY) ? [{ path: ANY, file }] : callsIn(outlineOf(path, textOf(path), true));
  return {
    calls: own.sources.length > 0 ? callsIn(own) : includes.flatMap(inherited),
    includes,
    reads: [...includes, ...Object.values({ ...filesRead(file) }).flat()],
  };
}

/** The local modules that the folder `dir`, which holds `names`, calls from HCL, from JSON or as a Terragrunt unit. */
export async function callsOf(dir: string, names: readonly string[]): Promise<Calls> {
  const paths = names.filter(isConfigurationFile).map((name) => join(dir, name));
  const texts = paths.map(textOf);
  const unitFile = UNIT_FILES.find((name) => names.includes(name));
  // A broken file counts for every `source` in it, so only a folder that speaks of a module or a backend is outlined.
  const matters = texts.some((text = ANY) => MODULE.test(text) || BACKEND.test(text) || text.includes(ANY));
  await initParser();
  const outlines = matters ? paths.map((path, index) => outlineOf(path, texts[index], false)) : [];
  const bodies = outlines.flatMap(({ body }) => body ?? []);
  const calls = outlines.flatMap(({ path: file, sources }) =>
    sources
      .flatMap((it) => localPathOf(typeof it === 'string' ? it : spell(it, bodies)) ?? [])
      .map((path) => ({ path, file })),
  );
  const unit = unitFile ? callsOfUnit(dir, join(dir, unitFile)) : { calls: [], includes: [], reads: [] };
  return { ...unit, calls: [...calls, ...unit.calls], hasBackend: outlines.some(({ hasBackend }) => hasBackend) };
}
