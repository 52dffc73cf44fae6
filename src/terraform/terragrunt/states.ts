import { existsSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { isInside } from '../../files/find-up.ts';
import { readBytes } from '../../files/read.ts';
import { objectIn, textIn } from '../../util/json.ts';
import { beginLocal, isEncrypted, openLocal, type OpenedStates, openRemote } from '../backend/open-states.ts';
import { declaredBackend } from '../backend/settings.ts';
import { UnitBackend } from './backend.ts';
import { extraArguments } from './invocation.ts';
import { besideUnit } from './render.ts';
import { loadRendered, type Unit } from './unit.ts';

/**
 * A relative path starts in the cache. Terragrunt copies a state from the unit's folder to there, and never back.
 * So that one counts only for as long as no run has changed the copy.
 */
async function placeOf(unit: Unit, path: string, isFile: boolean): Promise<string> {
  if (isAbsolute(path)) return besideUnit(unit.dir, path);
  const workingDir = await unit.workingDir();
  const [cached, own] = [besideUnit(unit.dir, resolve(workingDir, path)), join(unit.dir, path)];
  if (!isInside(resolve(cached), resolve(workingDir)) || !existsSync(own)) return cached;
  return !existsSync(cached) || (isFile && readBytes(cached).equals(readBytes(own))) ? own : cached;
}

/** The state of each workspace. One that lies in the cache is read too, though it cannot be written there. */
export async function openUnitStates(unit: Unit): Promise<OpenedStates> {
  const { dir, rendered } = unit;
  const { backend, config } = rendered.remoteState ?? {};
  const declared = declaredBackend((await loadRendered(unit)).root);
  const flags = extraArguments(unit, 'init').args.flatMap((flag) => /^-backend-config=(.*)/s.exec(flag)?.[1] ?? []);
  const assigned = flags.map((flag) => {
    const [name = '', value] = flag.split(/=(.*)/s);
    return [name, value] as const;
  });
  // A file of settings, or one that is no constant, leaves it to `init` where the state is.
  const settings = { ...declared?.config, ...objectIn(config), ...Object.fromEntries(assigned) };
  const isSettled = Object.values(settings).every((value) => value !== undefined);
  if ((backend ?? declared?.type ?? 'local') !== 'local' || !isSettled) return openRemote(new UnitBackend(dir, unit));

  const paths = {
    path: await placeOf(unit, textIn(settings.path) ?? 'terraform.tfstate', true),
    workspaceDir: await placeOf(unit, textIn(settings.workspace_dir) ?? 'terraform.tfstate.d', false),
  };
  const states = openLocal(dir, paths);
  // A first state in the cache would be lost with it.
  const isLasting = isAbsolute(textIn(settings.path) ?? '');
  const begin: OpenedStates['begin'] = (workspace) => beginLocal(dir, paths, workspace);
  if (!states.some(isEncrypted)) return { dir, states, ...(isLasting && { begin }) };
  return openRemote(
    new UnitBackend(dir, unit),
    states.map(({ workspace }) => workspace),
  );
}
