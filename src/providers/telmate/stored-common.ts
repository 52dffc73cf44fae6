import type { Json } from '../../util/json.ts';
import type { Refresh } from '../refresh.ts';
import { has, type TelmateBehaviour } from './releases.ts';

/** The provider stores some values as PVE spells them. Without the facts, the old state's spelling is the best there is. */
export function spelledAs({ entries, prior }: Refresh, key: string, attribute = key): string {
  const text = entries ? entries[key] : prior[attribute];
  return typeof text === 'string' ? text : '';
}

/** An attribute that a refresh leaves alone: the state must hold what the HCL says, or the next plan shows a change. */
export function followHcl({ declared, ignores, prior }: Refresh, name: string, fallback: Json): Json {
  const value = ignores([name]) ? undefined : declared?.value(name);
  return (value === undefined ? prior[name] : value) ?? fallback;
}

/** Where a setting has several spellings, a refresh keeps the one that the state has. So the state takes the HCL's. */
export function spellingOf<Name extends string>(
  { declared, release, prior }: Refresh,
  names: readonly [Name, ...Name[]],
  keepsOld = false,
): Name {
  const known = names.filter((name) => !SINCE[name] || has(release, SINCE[name]));
  const isUsed = (name: Name): boolean =>
    declared ? declared.has(name) : keepsOld && Array.isArray(prior[name]) && prior[name].length > 0;
  return known.find(isUsed) ?? known[0] ?? names[0];
}

const SINCE: Record<string, TelmateBehaviour> = {
  description: 'namesDescription',
  start_at_node_boot: 'hasStartupBlock',
  startup_shutdown: 'hasStartupBlock',
  power_state: 'namesPowerState',
};
