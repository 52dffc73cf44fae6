import type { Module } from '../../hcl/module.ts';
import type { State } from '../../terraform/state/state.ts';
import { groupBy } from '../../util/group.ts';
import type { Candidate } from './adopter.ts';

/** `wish`, or else `wish_2`, `wish_3` and so on. */
export function firstFree(wish: string, isTaken: (name: string) => boolean): string {
  let name = wish;
  for (let number = 2; isTaken(name); number++) name = `${wish}_${number}`;
  return name;
}

export const nameInPve = ({ entries }: Pick<Candidate, 'entries'>): string | undefined =>
  entries.name ?? entries.hostname;

function wishOf(guest: Candidate): string {
  const prefix = guest.kind === 'vm' ? 'vm' : 'ct';
  const words = (nameInPve(guest) ?? '').toLowerCase().match(/[a-z\d]+/g) ?? [String(guest.vmid)];
  return words.join('_').replace(/^(?=\d)/, `${prefix}_`);
}

/** Each `TYPE.NAME` that a state has in the root module, or that the HCL declares or mentions, as in a `moved` block. */
export function takenNames(root: Module, states: readonly State[]): Set<string> {
  const stored = states.flatMap(({ resources }) => resources).filter(({ modules }) => modules.length === 0);
  const managed = [...root.resources.values(), ...stored].filter(({ mode }) => mode === 'managed');
  return new Set([
    ...managed.map(({ type, name }) => `${type}.${name}`),
    ...root.files.flatMap(({ text }) => text.match(/(?<![\w.])proxmox_\w+\.[\w-]+/g) ?? []),
  ]);
}

/** A resource name for each guest, from its own. Guests that would share one all get their ids added. */
export function namesFor(
  guests: readonly Candidate[],
  typeOf: (guest: Candidate) => string,
  taken: ReadonlySet<string>,
): Map<Candidate, string> {
  const wishes = groupBy(guests, (guest) => `${typeOf(guest)}.${wishOf(guest)}`);
  const used = new Set([...taken, ...wishes.keys()]);
  const names = new Map<Candidate, string>();
  for (const [wish, alike] of wishes) {
    for (const guest of alike) {
      const isOwn = alike.length === 1 && !taken.has(wish);
      const address = isOwn ? wish : firstFree(`${wish}_${guest.vmid}`, (name) => used.has(name));
      used.add(address);
      names.set(guest, address.slice(address.indexOf('.') + 1));
    }
  }
  return names;
}
