import type { DraftAttribute } from '../../../hcl/edit/draft.ts';
import { literalText, sourceOf } from '../../../hcl/edit/source-text.ts';
import { type Origin, originsOf } from '../../../hcl/origin.ts';
import type { Attribute, SourceFile } from '../../../hcl/syntax.ts';
import { variablesIn } from '../../../hcl/walk.ts';
import { formatPath } from '../../../util/attribute-path.ts';
import { groupBy } from '../../../util/group.ts';
import type { Json } from '../../../util/json.ts';
import type { Site } from '../site.ts';
import { passAtCalls, takesInputs } from './add.ts';
import type { EditedRoots } from './edited-roots.ts';
import { changedUses, usesIn } from './uses.ts';
import { placeOf, type Writable, writeAt } from './write.ts';

/** A value that an attribute must have at one site, and does not have yet. */
export interface Want {
  site: Site;
  attribute: DraftAttribute;
  value: Json;
  /** Whether it has that value now, in any spelling. */
  isMet: () => boolean;
  /** For the `for_each` of a `dynamic` block: the arguments that come and go with it. */
  content?: Attribute[];
}

/** Where a value was written, or else what the user must do. */
export type Outcome = { written: string } | { wayOut: string };

/** Each trial evaluates every root module. Past this many, what fails together is not tried one by one. */
const MAX_SINGLE_TRIALS = 40;

const isLiteral = (origin: Origin): boolean =>
  origin.kind !== 'expression' || variablesIn(origin.expression).length === 0;

/** A downloaded module has callers out of view, and no module gets a literal in place of an input. */
function mayEdit(origin: Origin): boolean {
  const owner = origin.kind === 'call' ? origin.module.caller?.scope.module : origin.scope.module;
  return !owner?.node.remote && (isLiteral(origin) || !takesInputs({ module: owner }));
}

function describe(origin: Origin): string {
  if (origin.kind === 'given') return origin.by;
  if (origin.kind === 'call') return `the call of module.${origin.module.path.at(-1)?.name}`;
  if (origin.kind !== 'expression' || isLiteral(origin)) return placeOf(origin);
  const old = sourceOf((origin.attribute as DraftAttribute).text, origin.expression);
  return `${placeOf(origin)}, in place of ${old.replace(/\s+/g, ' ')}`;
}

const wayOutOf = (origin: Origin): string =>
  `The value comes from ${describe(origin)}, which tfpx does not edit. Set ${formatPath(origin.path)} to ${literalText(origin.value)} there, and migrate again.`;

function write(edited: EditedRoots, origins: Origin[]): boolean {
  const calls = origins.filter((origin) => origin.kind === 'call');
  const plain = origins.filter((origin): origin is Writable => origin.kind !== 'call' && origin.kind !== 'given');
  if (calls.length > 0) return plain.length === 0 && passAtCalls(edited, calls);
  return writeAt(edited, plain);
}

/**
 * Writes values where they come from. An edit is kept only if, with every root module evaluated again, the wants are
 * met and nothing else has changed but outputs. `others` are further values of the same guests: an edit may meet them too.
 */
export function changeInputs(edited: EditedRoots, file: SourceFile, wants: Want[], others: Want[]): Map<Want, Outcome> {
  const outcomes = new Map<Want, Outcome>();
  edited.open();
  const originAt = ({ site, attribute, value }: Want, rank: number): Origin | undefined =>
    site.isSensitive(attribute.text)
      ? undefined
      : originsOf(attribute.expression, { file, attribute, scope: site.scope }, value).filter(mayEdit)[rank];

  function attempt(group: Want[], rank: number): boolean {
    const origins = group.map((want) => originAt(want, rank)).filter((origin) => origin !== undefined);
    if (origins.length < group.length) return false;
    const places = origins.map(describe);
    const open = [...wants, ...others].filter((want) => !want.isMet());
    const before = usesIn(edited.roots);
    const holds = (): boolean => {
      if (!group.every((want) => want.isMet())) return false;
      const met = groupBy(
        open.filter((want) => want.isMet()),
        ({ attribute }) => attribute,
      );
      // Each site that is now right accounts for one changed use.
      const sitesMet = (attribute: DraftAttribute): number =>
        new Set(met.get(attribute)?.map(({ site }) => site.id)).size;
      const content = new Set(group.flatMap((want) => want.content ?? []));
      const uses = changedUses(before, usesIn(edited.roots)).filter((attribute) => !content.has(attribute));
      const changed = groupBy(uses, (attribute) => attribute as DraftAttribute);
      return [...changed].every(([attribute, { length }]) => length <= sitesMet(attribute));
    };
    const settle = (outcome: (at: number) => Outcome): true => {
      group.forEach((want, at) => outcomes.set(want, outcome(at)));
      return true;
    };
    const given = origins.filter((origin) => origin.kind === 'given');
    const stop = (at: number): Outcome => ({ wayOut: wayOutOf(origins[at] as Origin) });
    if (given.length > 0) {
      let wouldHold = false;
      const supposeAll = (): boolean => {
        for (const { scope, path, value } of given) edited.suppose(scope, path, value);
        return given.length === origins.length;
      };
      edited.attempt(supposeAll, () => {
        wouldHold = holds();
        return false;
      });
      return wouldHold && settle(stop);
    }
    let isWritten = false;
    if (edited.attempt(() => (isWritten = write(edited, origins)), holds))
      return settle((at) => ({ written: places[at] ?? '' }));
    return !isWritten && origins.every(({ kind }) => kind === 'data') && new Set(places).size === 1 && settle(stop);
  }

  let trials = 0;
  for (let rank = 0; ; rank++) {
    const open = wants.filter((want) => !outcomes.has(want) && !want.isMet() && originAt(want, rank));
    if (open.length === 0) return outcomes;
    if (attempt(open, rank)) continue;
    const groups = [...groupBy(open, (want) => identityOf(originAt(want, rank) as Origin)).values()];
    for (const group of groups.length > 1 ? groups : []) if (++trials <= MAX_SINGLE_TRIALS) attempt(group, rank);
  }
}

/** The same for origins that one edit serves. */
function identityOf(origin: Origin): string {
  const part = origin.kind === 'expression' ? origin.expression : origin.kind === 'key' ? origin.object : undefined;
  const call = origin.kind === 'argument' && 'start' in origin.body ? origin.body.start : undefined;
  return JSON.stringify([origin.kind, describe(origin), part?.start, call, origin.path]);
}
