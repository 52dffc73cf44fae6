import type { Configuration } from '../../../hcl/configuration.ts';
import { attributeOf, blocksOf } from '../../../hcl/edit/body.ts';
import type { DraftAttribute } from '../../../hcl/edit/draft.ts';
import { indentRest } from '../../../hcl/edit/indentation.ts';
import { isUntouched } from '../../../hcl/edit/print.ts';
import { quote, sourceOf } from '../../../hcl/edit/source-text.ts';
import { locate } from '../../../hcl/locate.ts';
import { blocksIn, type Module } from '../../../hcl/module.ts';
import { constantOf, providerNameOf, type RequiredProvider, requiredProviders } from '../../../hcl/settings.ts';
import { pinnedRelease, releasesIn, requiredReleases } from '../../../lint/releases.ts';
import {
  ownVersion,
  providerOfSource,
  type ProviderName,
  type Release,
  releaseOf,
} from '../../../providers/releases.ts';
import { providerOfType } from '../../../providers/resource-types.ts';
import { exactVersionIn, satisfies } from '../../../terraform/version-constraint.ts';
import type { Drafts } from './hcl-drafts.ts';
import { remarkOf, warningOf, type Remarks } from '../report.ts';
import type { Route } from '../route.ts';

const SOURCES: Record<ProviderName, string> = { telmate: 'Telmate/proxmox', bpg: 'bpg/proxmox' };
const RULE = 'core/provider-requirement';

/** A module's `required_providers` entries for one provider. A mirror or fork is known by the resources that use it. */
export function requirementsOf(module: Module, provider: ProviderName): RequiredProvider[] {
  const users = [...module.resources.values()].filter(
    ({ type }) => provider === 'telmate' && providerOfType(type) === provider,
  );
  const names = new Set(users.map(providerNameOf));
  return requiredProviders(module).filter(
    ({ name, source = '' }) => (providerOfSource(source) ?? (names.has(name) ? provider : undefined)) === provider,
  );
}

function constraintsOf(configuration: Configuration, provider: ProviderName): { source: string; version: string }[] {
  return configuration.modules
    .flatMap((module) => requirementsOf(module, provider))
    .flatMap(({ source = provider, constraint }) => (constraint ? [{ source, version: constraint }] : []));
}

/** The release that the HCL was written for. After an edit the lock file lags behind, so it only counts if the constraints admit it. */
export function releaseOfHcl(configuration: Configuration, provider: ProviderName): Release | undefined {
  const constraints = constraintsOf(configuration, provider);
  const locked = configuration.lockedProviders.filter((lock) =>
    constraints.every(({ version }) => satisfies(lock.version, version)),
  );
  return pinnedRelease(provider, { locked, constraints });
}

/** Every release that some module or `provider` block demands, and a locked one that is newer than tfpx knows. */
export function releasesNamedIn(configuration: Configuration, provider: ProviderName): Release[] {
  const legacy = configuration.modules.flatMap((module) => {
    const names = requirementsOf(module, provider).map(({ name }) => name);
    return blocksIn(module, 'provider').flatMap(({ block }) => {
      const version = names.includes(block.labels[0] ?? '') ? constantOf(block, 'version') : undefined;
      return typeof version === 'string' ? [{ source: provider, version }] : [];
    });
  });
  return [
    ...releasesIn(provider, configuration.lockedProviders).filter(({ newer }) => newer),
    ...requiredReleases(provider, [...constraintsOf(configuration, provider), ...legacy]),
  ];
}

export function admitsVersion(configuration: Configuration, release: Release): boolean {
  return constraintsOf(configuration, release.provider).every(({ version }) => satisfies(ownVersion(release), version));
}

/** The target's source address, with the registry's host if the old one spelled it out. */
export function sourceFor(old: string | undefined, target: Release): string {
  if (!old || !providerOfSource(old)) return SOURCES[target.provider];
  const parts = old.split('/');
  const isRight = parts.slice(-2).join('/').toLowerCase() === SOURCES[target.provider].toLowerCase();
  return isRight ? old : [...parts.slice(0, -2), SOURCES[target.provider]].join('/');
}

/** Terraform selects a pre-release only by its exact number. Other constraints keep their style. */
export function constraintFor(old: string | undefined, target: Release | string, isRoot: boolean): string {
  const version = typeof target === 'string' ? target : ownVersion(target);
  if (old && exactVersionIn(old) === version && satisfies(version, old)) return old;
  if (!old || version.includes('-') || exactVersionIn(old)) return version;
  return isRoot || /[<~]/.test(old) ? `~> ${version}` : `>= ${version}`;
}

export function withFields({ text, expression }: DraftAttribute, fields: Record<string, string | undefined>): string {
  const entries = expression.kind === 'object' ? expression.entries : [];
  const keyOf = ({ key }: (typeof entries)[number]): string =>
    key.kind === 'literal' ? String(key.value) : sourceOf(text, key);
  const given = Object.entries(fields).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, quote(value)] as const],
  );
  if (given.every(([name]) => entries.some((entry) => keyOf(entry) === name))) {
    const replace = (result: string, entry: (typeof entries)[number]): string => {
      const value = fields[keyOf(entry)];
      return value === undefined
        ? result
        : result.slice(0, entry.value.start) + quote(value) + result.slice(entry.value.end);
    };
    return entries.reduceRight(replace, text);
  }
  const all = new Map([...entries.map((entry) => [keyOf(entry), sourceOf(text, entry.value)] as const), ...given]);
  const width = Math.max(...[...all.keys()].map((name) => name.length));
  const comments = text.match(/(?<=^|\s)(#|\/\/).*/gm) ?? [];
  const lines = [...comments, ...[...all].map(([name, value]) => `${name.padEnd(width)} = ${value}`)];
  return `${indentRest(['{', ...lines].join('\n'), '  ')}\n}`;
}

export function draftOf(drafts: Drafts, { file, attribute }: RequiredProvider): DraftAttribute | undefined {
  const lists = blocksOf(drafts.fileOf(file), 'terraform').flatMap((block) => blocksOf(block, 'required_providers'));
  return lists.map((list) => attributeOf(list, attribute.name)).find((draft) => draft?.start === attribute.start);
}

/** A downloaded module that needs no other edit may keep a range. The root's exact version selects a pre-release in it. */
function fitsAsItIs(
  module: Module,
  { source = '', constraint }: RequiredProvider,
  target: Release,
  drafts: Drafts,
): boolean {
  const version = ownVersion(target);
  return (
    constraint !== undefined &&
    releaseOf(source, target.version)?.provider === target.provider &&
    satisfies(version, `${constraint}, ${version}`) &&
    [...module.resources.values()].every(({ file, block }) => isUntouched(drafts.blockOf(file, block)))
  );
}

/** Points every module, and every `provider` block, at the target. */
export function moveRequirements(
  configuration: Configuration,
  route: Route,
  source: Release,
  target: Release,
  drafts: Drafts,
  remarks: Remarks,
  skips?: (module: Module) => boolean,
): void {
  remarks.notes.push(...(route.notes ?? []).map((message) => warningOf(RULE, message)));
  const rootPins = requirementsOf(configuration.root, route.from).length > 0;
  for (const module of configuration.modules.filter((each) => !skips?.(each))) {
    const isRoot = module.dir === configuration.root.dir;
    const requirements = requirementsOf(module, route.from);
    for (const requirement of requirements) {
      const { constraint, source: oldSource, file, attribute } = requirement;
      const stays =
        constraint &&
        releaseOf(oldSource ?? '', target.version)?.provider === target.provider &&
        satisfies(ownVersion(target), constraint);
      const needsVersion = constraint !== undefined || isRoot || (!module.remote && !rootPins);
      const kept =
        module.remote && !isRoot
          ? fitsAsItIs(module, requirement, target, drafts)
          : stays && ownVersion(source) === ownVersion(target);
      const version = kept ? constraint : needsVersion ? constraintFor(constraint, target, isRoot) : undefined;
      const draft = draftOf(drafts, requirement);
      if (!draft || (version === constraint && sourceFor(oldSource, target) === oldSource)) continue;
      draft.text = withFields(draft, { source: sourceFor(oldSource, target), version });
      if (oldSource && !providerOfSource(oldSource)) {
        const message = {
          message: `The provider ${oldSource} was taken for a copy of Telmate's.`,
          help: 'If it is your own mirror, put its address back.',
        };
        remarks.notes.push(warningOf(RULE, message, { location: locate(file, attribute.start) }));
      }
    }
    const names = new Set(
      requirements.length > 0 || route.from === 'bpg' ? requirements.map(({ name }) => name) : ['proxmox'],
    );
    for (const { file, block } of blocksIn(module, 'provider').filter(({ block }) =>
      names.has(block.labels[0] ?? ''),
    )) {
      const draft = drafts.blockOf(file, block);
      if (!drafts.isFirstVisit(draft)) continue;
      const [legacy, constraint] = [attributeOf(draft, 'version'), constantOf(block, 'version')];
      if (legacy && typeof constraint === 'string') legacy.text = quote(constraintFor(constraint, target, isRoot));
      const where = { location: locate(file, block.start) };
      route.migrateProvider?.(
        draft,
        source,
        {
          note: (message) => void remarks.notes.push(remarkOf(RULE, message, where)),
          warn: (message) => void remarks.notes.push(warningOf(RULE, message, where)),
          block: (message) => void remarks.blockers.push(remarkOf(RULE, message, where)),
        },
        module,
      );
    }
  }
  if (configuration.modules.every((module) => requirementsOf(module, route.from).length === 0)) {
    const entry = `proxmox = { source = "${SOURCES[target.provider]}", version = "${ownVersion(target)}" }`;
    remarks.notes.push(
      warningOf(RULE, { message: 'No module names the provider in required_providers.', help: `Add ${entry} there.` }),
    );
  }
}
