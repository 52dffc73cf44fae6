// Which release a root module uses, and how its resources name it.
import { join } from 'node:path';
import type { Configuration } from '../../hcl/configuration.ts';
import { blocksOf as draftBlocksOf } from '../../hcl/edit/body.ts';
import { DraftAttribute, DraftBlock, draftFile } from '../../hcl/edit/draft.ts';
import { printFile, printItems } from '../../hcl/edit/print.ts';
import { quote } from '../../hcl/edit/source-text.ts';
import { blocksIn } from '../../hcl/module.ts';
import { constantOf, requiredProviders } from '../../hcl/settings.ts';
import { storedText } from '../../hcl/sources.ts';
import type { Block } from '../../hcl/syntax.ts';
import { blocksOf } from '../../hcl/walk.ts';
import {
  formatRelease,
  ownVersion,
  type ProviderName,
  providerOfSource,
  type Release,
} from '../../providers/releases.ts';
import { has } from '../../providers/telmate/releases.ts';
import type { FileEdit } from '../../terraform/commit.ts';
import type { ProviderAddress } from '../../terraform/state/provider-address.ts';
import type { State } from '../../terraform/state/state.ts';
import { InputError } from '../../util/errors.ts';
import { stringIn } from '../../util/json.ts';
import { admitsVersion, releaseOfHcl, requirementsOf, sourceFor } from '../engine/config/requirements.ts';
import { parseTarget, refusalOf } from '../targets.ts';
import { ADOPTERS } from './guest.ts';
import { providerBlock } from './hcl.ts';
import { firstFree } from './names.ts';

const PROVIDER_NAMES: ProviderName[] = ['bpg', 'telmate'];
const USUAL_NAME = 'proxmox';

/** How the new resources reach their provider. */
export interface ProviderUse {
  /** The value of their `provider` argument, if they need one. */
  argument?: string;
  /** The `provider` block, if the root has one. */
  block?: Block;
  address: ProviderAddress;
  /** What the root lacks for it. */
  files: FileEdit[];
}

/** The release that the folder has settled on, or else the one that `to` names. */
export function targetFor(configuration: Configuration, to: string | undefined): Release {
  const { dir } = configuration.root;
  const asked = to === undefined ? undefined : parseTarget(to);
  const settled = (asked ? [asked.provider] : PROVIDER_NAMES).flatMap((it) => releaseOfHcl(configuration, it) ?? []);
  const [locked] = settled;
  if (settled.length > 1) throw new InputError(`${dir} uses both providers. Choose one with --to bpg or --to telmate.`);
  const target = locked ?? asked;
  if (!target) throw new InputError(`${dir} locks no Proxmox provider. Choose one with --to bpg or --to telmate.`);
  const name = formatRelease(target);
  if (asked && to?.includes('@') && formatRelease(asked) !== name)
    throw new InputError(
      `${dir} uses ${name}, and adopt does not change that. Leave out --to, or run tfpx upgrade first.`,
    );
  if (target.provider === 'telmate' && !has(target, 'hasDiskTree'))
    throw new InputError(
      `tfpx adopts for Telmate 3.x and bpg, not for ${name}. ${locked ? 'Run `tfpx upgrade --to telmate` first.' : 'Use --to telmate.'}`,
    );
  if (locked) return locked;
  const refusal = refusalOf(target);
  if (refusal)
    throw new InputError(`${refusal.message.replace('migrate to', 'start a root module on')} ${refusal.help}`);
  // Any other constraint could make `init` choose another release than the one that the state is for.
  if (!admitsVersion(configuration, target))
    throw new InputError(
      `The version constraints in ${dir} rule out ${name}. Run init there, so that its lock file tells the release.`,
    );
  return target;
}

/** The path of a new file whose name, in any syntax or letter case, is not among `names`. */
export function newFile(dir: string, wish: string, names: readonly string[]): string {
  const stems = new Set(names.map((name) => name.toLowerCase().replace(/\.(tf|tofu)(\.json)?$/, '')));
  return join(dir, `${firstFree(wish, (name) => stems.has(name))}.tf`);
}

/** A module may have one `required_providers` block, so a root that has one gets the entry there. */
function requirementFiles({ root }: Configuration, name: string, target: Release, path: string): FileEdit[] {
  const fields = [`  source  = ${quote(sourceFor(undefined, target))}`, `  version = ${quote(ownVersion(target))}`];
  const entry = new DraftAttribute(name, ['{', ...fields, '}'].join('\n'));
  const hasBlock = blocksIn(root, 'provider').some(({ block }) => block.labels[0] === name);
  const blocks = hasBlock ? [] : [providerBlock(name, ADOPTERS[target.provider].login)];
  const edits: FileEdit[] = [];
  const file = blocksIn(root, 'terraform').find(({ block }) => blocksOf(block, 'required_providers').length > 0)?.file;
  if (file) {
    const draft = draftFile(file);
    const [list] = draftBlocksOf(draft, 'terraform').flatMap((block) => draftBlocksOf(block, 'required_providers'));
    list?.items.push(entry);
    edits.push({ path: file.path, before: storedText(file, file.text), after: storedText(file, printFile(draft)) });
  } else blocks.unshift(printItems([new DraftBlock('terraform', [new DraftBlock('required_providers', [entry])])]));
  return blocks.length > 0 ? [...edits, { path, before: undefined, after: `${blocks.join('\n\n')}\n` }] : edits;
}

/** `path` is for a new file, and `host` the registry of the user's program. */
export function providerUse(
  configuration: Configuration,
  states: readonly State[],
  target: Release,
  { path, host }: { path: string; host: string },
): ProviderUse {
  const { root, lockedProviders } = configuration;
  const isTarget = (source = ''): boolean => providerOfSource(source) === target.provider;
  const required = requirementsOf(root, target.provider).at(-1);
  const others = requiredProviders(root).map(({ name }) => name);
  const name =
    required?.name ??
    firstFree(others.includes(USUAL_NAME) ? target.provider : USUAL_NAME, (it) => others.includes(it));

  const blocks = blocksIn(root, 'provider').flatMap(({ block }) => (block.labels[0] === name ? [block] : []));
  const aliasOf = (block: Block | undefined): string | undefined => block && stringIn(constantOf(block, 'alias'));
  const block = blocks.find((each) => !aliasOf(each)) ?? blocks[0];
  const alias = aliasOf(block);
  if (alias && (blocks.length > 1 || (block && constantOf(block, 'for_each') !== undefined))) {
    throw new InputError(
      `${root.dir} has several ${name} providers and no default one, so tfpx cannot tell which reaches these guests. Adopt them in a folder of their own, with --dir.`,
    );
  }

  const source = (required?.source ?? sourceFor(undefined, target)).toLowerCase().split('/');
  const hosts = [
    source.at(-3),
    ...states.flatMap(({ resources }) =>
      resources.map(({ provider }) => (isTarget(provider.source) ? provider.host : undefined)),
    ),
    lockedProviders
      .find((locked) => isTarget(locked.source))
      ?.source.split('/')
      .at(-3),
  ];
  const suffix = alias ? `.${alias}` : '';
  return {
    argument: alias || name !== USUAL_NAME ? name + suffix : undefined,
    block,
    address: { modulePrefix: '', host: hosts.find(Boolean) ?? host, source: source.slice(-2).join('/'), suffix },
    files: required ? [] : requirementFiles(configuration, name, target, path),
  };
}
