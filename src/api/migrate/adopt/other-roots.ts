// The guests that the other root modules of a repository have, as far as their files show. No backend is asked.
import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, relative } from 'node:path';
import { folderHolding } from '../../../files/find-up.ts';
import { isSameFolder } from '../../../files/journal.ts';
import { namesIn, readText } from '../../../files/read.ts';
import { loadConfiguration } from '../../../hcl/configuration.ts';
import { isConfigurationFile, isVarFile } from '../../../hcl/file-names.ts';
import { type Claim, claimsInHcl, claimsInState } from '../../../migrate/adopt/claims.ts';
import { proxmoxBlocks } from '../../../providers/block-names.ts';
import { openLocal } from '../../../terraform/backend/open-states.ts';
import { findRoots } from '../../../terraform/readers/find-roots.ts';
import { SEARCH_DIR } from '../../../terraform/readers/search-area.ts';
import { parseState } from '../../../terraform/state/parse.ts';
import { InputError, unlessRefused } from '../../../util/errors.ts';

async function claimsIn(dir: string, isNamedIn: (text: string) => boolean): Promise<Claim[]> {
  const paths = { path: join(dir, 'terraform.tfstate'), workspaceDir: join(dir, 'terraform.tfstate.d') };
  const states = (unlessRefused(() => openLocal(dir, paths)) ?? []).filter(({ text }) => isNamedIn(text));
  const stored = states.flatMap(
    ({ text, store }) => unlessRefused(() => claimsInState(parseState(text, store.name))) ?? [],
  );
  const files = namesIn(dir).filter((name) => isConfigurationFile(name) || isVarFile(name) || /\.ya?ml$/.test(name));
  if (!files.some((name) => isNamedIn(unlessRefused(() => readText(join(dir, name))) ?? ''))) return stored;
  try {
    return [...stored, ...claimsInHcl(await loadConfiguration(dir, { blocks: proxmoxBlocks }))];
  } catch (error) {
    // A root that does not load is no reason to stop this one.
    if (error instanceof InputError) return stored;
    throw error;
  }
}

/** Only a root that spells out one of `vmids` is evaluated. */
export async function claimsOfOtherRoots(dir: string, vmids: ReadonlySet<number>): Promise<Claim[]> {
  const top = process.env[SEARCH_DIR] || folderHolding('.git', realpathSync(dir));
  if (!top || top === homedir() || vmids.size === 0) return [];
  const isNamedIn = (text: string): boolean => text.match(/\b\d{3,9}\b/g)?.some((it) => vmids.has(Number(it))) ?? false;
  const { own, beneath } = await findRoots(top);
  const claims: Claim[] = [];
  for (const root of own ? [own, ...beneath] : beneath) {
    if (root.kind === 'library' || isSameFolder(root.dir, dir)) continue;
    claims.push(...(await claimsIn(relative('', root.dir) || '.', isNamedIn)));
  }
  return claims;
}
