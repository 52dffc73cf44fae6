import { join } from 'node:path';
import { isFolder } from '../../files/read.ts';
import { rewriteFile } from '../../files/write.ts';
import { isDataFile } from '../../hcl/file-names.ts';
import { assertValidHcl } from '../../hcl/parse.ts';
import type { FixedFile } from '../../lint/config/fixes.ts';
import { type ConfigLint, lintConfig } from '../../lint/config/lint-config.ts';
import { parseProvider } from '../../lint/releases.ts';
import type { Report } from '../../lint/report.ts';
import { stopIfInterrupted, uninterrupted } from '../../util/interruption.ts';
import type { LintConfigOptions, Listeners } from '../options.ts';
import { readSettings, withPolicy } from './policy.ts';

/** One fix can stand in the way of another, or bring it to light. */
const MAX_FIX_PASSES = 5;

/** A fix is harmless only under the releases and inputs that were linted, so a file with another reader is left alone. */
async function unsharedFixes(fixed: FixedFile[], { roots }: ConfigLint, withheld: Set<string>): Promise<FixedFile[]> {
  const { describeReader } = await import('../../migrate/engine/checks/shared-files.ts');
  const { findReaders } = await import('../../terraform/readers/find-readers.ts');
  const paths = fixed.map(({ path }) => path);
  const others = (await findReaders(paths, roots)).readers.filter(({ kind }) => kind !== 'library');
  for (const reader of others) {
    withheld.add(
      `not fixed: ${describeReader(reader)}, and was not linted. Edit by hand, or lint all root modules in one run.`,
    );
  }
  return fixed.filter(({ path }) => !others.some((reader) => reader.files.includes(path)));
}

/** The edits of inputs are proved together, so all of them are made, or none. */
async function fixesAtSource(result: ConfigLint, withheld: Set<string>): Promise<FixedFile[]> {
  const { fixes, configurations, generated } = result.inputFixes();
  if (fixes.length === 0) return [];
  const fixed = (await import('../../migrate/fix/at-source.ts')).fixAtSource(configurations, fixes);
  const unshared = await unsharedFixes(fixed, result, withheld);
  return unshared.length < fixed.length || fixed.some(({ path }) => generated.has(path)) ? [] : fixed;
}

/** HashiCorp's parser judges every file before any is written. */
async function writeFixes(files: readonly FixedFile[], { onWarning }: Listeners): Promise<void> {
  for (const { path, after } of files.filter(({ path }) => !isDataFile(path))) await assertValidHcl(path, after);
  for (const { path, before, after } of files) {
    rewriteFile(path, before, after);
    onWarning?.(`fixed ${path}`);
  }
}

export async function lintConfigFiles(options: LintConfigOptions): Promise<Report> {
  const settings = await readSettings('lint-config', options);
  const { ownRules } = settings;
  const own =
    ownRules.length > 0 ? (await import('../../lint/plugins/check-config.ts')).ownConfigCheck(ownRules) : undefined;
  const paths = options.paths?.length ? options.paths : ['.'];
  const named = options.provider?.map(parseProvider);
  const lint = (): Promise<ConfigLint> =>
    lintConfig(paths, {
      named,
      own,
      vars: options.var,
      varFiles: options.varFile,
      trustUnits: options.trustUnits,
      fix: options.fix,
    });
  let result = await lint();
  const withheld = new Set<string>();
  async function fixAll(): Promise<void> {
    for (let pass = 0; pass < MAX_FIX_PASSES; pass++) {
      const inBlocks = await unsharedFixes(result.fixedFiles(), result, withheld);
      const files = inBlocks.length > 0 ? inBlocks : await fixesAtSource(result, withheld);
      if (files.length === 0) break;
      await writeFixes(files, options);
      result = await lint();
    }
  }
  await stopIfInterrupted();
  // Fixes have no journal to be undone from, so once begun they are all made and reported.
  if (options.fix) await uninterrupted(fixAll);
  for (const notice of [...withheld, ...result.notices]) options.onWarning?.(notice);
  const folder = paths.length === 1 ? paths.find(isFolder) : undefined;
  options.onAnchor?.(join(folder ?? '.', 'main.tf'));
  return withPolicy(result.report, result.sources, settings);
}
