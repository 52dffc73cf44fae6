import { dirname, resolve } from 'node:path';
import { formatAddress, formatModuleAddress, type ResourceAddress } from '../../hcl/address.ts';
import { loadConfiguration, type Configuration, type LoadOptions } from '../../hcl/configuration.ts';
import type { ProviderVersion } from '../../hcl/lock-file.ts';
import { ModuleReader } from '../../hcl/module-tree.ts';
import type { Module } from '../../hcl/module.ts';
import { Sources } from '../../hcl/sources.ts';
import type { SourceFile } from '../../hcl/syntax.ts';
import { proxmoxBlocks } from '../../providers/block-names.ts';
import { InputError } from '../../util/errors.ts';
import { groupBy } from '../../util/group.ts';
import { currentMasker } from '../../util/masker.ts';
import { countVerdicts, type Finding, type Report } from '../report.ts';
import { checkInstances, providerOf, type InstanceFinding, type OwnCheck } from './check.ts';
import { AgreedFixes, type FixedFile, type InputFix } from './fixes.ts';
import { readLocalState, type LocalState } from './local-state.ts';
import { findRoots, fromWorkingFolder } from './roots.ts';

export interface LintConfigOptions extends Pick<LoadOptions, 'vars' | 'varFiles' | 'env'> {
  named?: readonly ProviderVersion[];
  /** Renders a unit even if that runs commands, reads state or downloads its source. */
  trustUnits?: boolean;
  own?: OwnCheck;
  /** Keeps what `inputFixes` needs, which is every root in memory at once. */
  fix?: boolean;
}

export interface ConfigLint {
  report: Report;
  /** The user's own files that were linted. */
  sources: SourceFile[];
  /** The root modules through which they were seen. */
  roots: string[];
  /** What could not be checked. */
  notices: string[];
  /** The files as `--fix` would leave them. */
  fixedFiles: () => FixedFile[];
  /** What `--fix` must change in inputs, with all that may read those, and the files that are not the user's to edit. */
  inputFixes: () => { fixes: InputFix[]; configurations: Configuration[]; generated: ReadonlySet<string> };
}

function gapsIn(
  modules: readonly Module[],
  { unresolvedCalls, encryptedVarFiles, missingVarFiles }: Configuration,
): string[] {
  const dirs = new Set(modules.map(({ dir }) => resolve(dir)));
  return [
    ...modules
      .flatMap(({ hiddenFiles }) => hiddenFiles)
      .map((path) => `${path} is not checked: a .tofu file of the same name hides it.`),
    ...unresolvedCalls
      .filter(({ file }) => dirs.has(resolve(dirname(file.path))))
      .map(
        ({ file, names, source }) =>
          `module.${names.at(-1)} in ${file.path} is not checked: ${source ? 'its files are not on disk' : 'its source depends on an unknown value'}.`,
      ),
    ...encryptedVarFiles.map((path) => `${path} is encrypted, so the variables that it may set are taken as unknown.`),
    ...missingVarFiles.map(
      (path) => `${path} is named in TF_CLI_ARGS and is missing, so variables are taken as unknown.`,
    ),
  ];
}

async function stateBeside(configuration: Configuration, notices: Set<string>): Promise<LocalState | undefined> {
  try {
    return await readLocalState(configuration);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    notices.add(`The state of ${configuration.root.dir} is not checked. ${error.message}`);
    return undefined;
  }
}

/** As much of their address as instances of one block share: without keys that differ, or calls that differ. */
function sharedAddress([first, ...others]: [ResourceAddress, ...ResourceAddress[]]): string {
  const agree = (part: (address: ResourceAddress) => unknown): boolean =>
    others.every((other) => part(other) === part(first));
  if (agree(formatAddress)) return formatAddress(first);
  const block = { ...first, key: undefined };
  if (agree(({ modules }) => formatModuleAddress(modules))) return formatAddress(block);
  const isOneCall = agree(({ modules }) => modules.map(({ name }) => name).join());
  return formatAddress({ ...block, modules: isOneCall ? first.modules.map(({ name }) => ({ name })) : [] });
}

/** Instances that have the same finding on the same line share one. */
function merge(findings: InstanceFinding[]): Finding[] {
  const groups = groupBy(findings, ({ finding: { rule, verdict, location, path, message } }) =>
    JSON.stringify([rule, verdict, location, path, message]),
  );
  return [...groups.values()].flatMap(([first, ...others]) =>
    first ? { ...first.finding, address: sharedAddress([first.address, ...others.map(({ address }) => address)]) } : [],
  );
}

function byPlace({ location: one }: Finding, { location: other }: Finding): number {
  if (!one || !other) return 0;
  return one.file === other.file ? one.line - other.line : one.file < other.file ? -1 : 1;
}

/** Lints the modules of files, and all modules in and below folders. It writes nothing. */
export async function lintConfig(paths: readonly string[], options: LintConfigOptions = {}): Promise<ConfigLint> {
  const reader = new ModuleReader(new Sources(), proxmoxBlocks);
  const { roots, wanted, unitFiles, gaps } = await findRoots(paths, reader, options.varFiles);
  const shared = {
    named: options.named,
    own: options.own,
    secrets: currentMasker(),
    fixes: new AgreedFixes(options.fix),
  };
  const findings: InstanceFinding[][] = [];
  const sources = new Set<SourceFile>();
  const notices = new Set<string>();
  const units = unitFiles.size > 0 ? await (await import('./units.ts')).loadUnits(unitFiles, options, notices) : [];
  const generated = new Set(units.flatMap((unit) => unit.generated.map(({ path }) => path)));
  for (const { configuration, placeOf } of units) {
    const own = configuration.modules.filter(({ remote }) => !remote).flatMap(({ files }) => files);
    for (const file of own) if (!generated.has(file.path)) sources.add(file);
    for (const gap of gapsIn(configuration.modules, configuration)) notices.add(gap);
    const found = checkInstances(configuration, configuration.instances(), { ...shared, notices });
    for (const { finding } of found) finding.location &&= placeOf(finding.location);
    findings.push(found);
  }
  // A unit's module has been seen with its inputs. With its defaults, it would only add findings that do not hold.
  const seen = new Set(units.flatMap(({ dir, moduleDir }) => [resolve(dir), resolve(moduleDir)]));
  const others = roots.filter((root) => !seen.has(root));
  const configurations = units.map(({ configuration }) => configuration);
  for (const root of others) {
    const configuration = await loadConfiguration(fromWorkingFolder(root), { ...options, reader });
    if (options.fix) configurations.push(configuration);
    const linted = configuration.modules.filter(({ dir, remote }) => wanted.has(remote ? root : resolve(dir)));
    for (const { files } of linted.filter(({ remote }) => !remote)) for (const file of files) sources.add(file);
    for (const gap of gapsIn(linted, configuration)) notices.add(gap);

    const dirs = new Set(linted.map(({ dir }) => dir));
    const instances = configuration.instances().filter((instance) => dirs.has(instance.module.dir));
    const state = instances.some(providerOf) ? await stateBeside(configuration, notices) : undefined;
    findings.push(checkInstances(configuration, instances, { ...shared, state, notices }));
  }
  if (sources.size === 0 && notices.size > 0) throw new InputError([...notices].join(' '));
  const merged = merge(findings.flat()).sort(byPlace);
  return {
    report: { formatVersion: 1, findings: merged, summary: countVerdicts(merged) },
    sources: [...sources],
    roots: [...others, ...units.map(({ dir }) => dir)],
    notices: [...new Set([...gaps, ...notices])],
    fixedFiles: () => shared.fixes.fixedFiles().filter(({ path }) => !generated.has(path)),
    inputFixes: () => ({ fixes: shared.fixes.inputFixes(), configurations, generated }),
  };
}
