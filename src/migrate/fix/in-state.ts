// Some diffs end with one apply that sends nothing, because no refresh brings the old value back. State can take those.
import { attributeOf } from '../../hcl/edit/body.ts';
import { variablesIn } from '../../hcl/walk.ts';
import { dottedPath, valueAt, withValueAt } from '../../util/attribute-path.ts';
import { blocksIn, type Json, type JsonObject, objectIn } from '../../util/json.ts';
import type { ResourceDraft } from '../engine/resource-draft.ts';
import type { GuestSite } from '../engine/site.ts';
import { conform } from '../engine/state/conform.ts';
import { compare, type Difference } from './differences.ts';
import { fieldsFor } from './fields.ts';
import { refresh, schemaOf } from './refresh.ts';

/** The state as an apply of one difference leaves it. */
function applied(state: JsonObject, difference: Difference, { instance }: GuestSite): JsonObject {
  const { path, inState = [], hcl, isBlock, isOrder } = difference;
  if (!isBlock && !isOrder) return objectIn(withValueAt(state, inState, hcl ?? null));
  const list = isOrder ? inState : inState.slice(0, -1);
  const blocks = blocksIn(valueAt(state, list));
  if (isOrder) {
    const { identity = '' } = fieldsFor(instance)(dottedPath(path));
    const rank = (block: JsonObject): number => (hcl as Json[]).indexOf(block[identity] ?? null) >>> 0;
    return objectIn(
      withValueAt(
        state,
        list,
        blocks.toSorted((one, other) => rank(one) - rank(other)),
      ),
    );
  }
  const resource = schemaOf(instance.source, instance.stored.address.type);
  const schema = dottedPath(path)
    .split('.')
    .reduce((outer, type) => outer.blocks.get(type) ?? outer, resource);
  const others = blocks.filter((block) => block !== difference.state);
  return objectIn(withValueAt(state, list, hcl ? [...others, conform(schema, objectIn(hcl))] : others));
}

/** A default that stands in for a forgotten file of values is not what the user asks for. */
function mayLackInputs({ site, path }: Difference): boolean {
  const attribute = site.instance?.forgottenVarFile && attributeOf(site.body, String(path.at(-1)));
  return Boolean(attribute && variablesIn(attribute.expression).length > 0);
}

/** Values go first, since their paths count the blocks as they are. */
const turnOf = ({ isBlock, isOrder }: Difference): number => (isOrder ? 2 : Number(isBlock));

/** Gives the state those of the `differences` that a refresh then leaves alone. */
export function endInState<Kind extends Difference>(
  { ignores }: ResourceDraft,
  site: GuestSite,
  old: JsonObject,
  differences: Kind[],
): { state: JsonObject; ended: Kind[] } {
  const { source, stored } = site.instance;
  const [schema, rules] = [schemaOf(source, stored.address.type), { fields: fieldsFor(site.instance), ignores }];
  const planAfter = (state: JsonObject): Difference[] =>
    compare(site, schema, { guest: refresh(site, state), state }, rules).differences;
  const isAt = (one: Difference) => (other: Difference) => one.path.join() === other.path.join();

  let ended = differences
    .filter((each) => each.inState && !mayLackInputs(each))
    .sort((one, other) => turnOf(one) - turnOf(other));
  const atFirst = ended.length > 0 ? planAfter(old) : [];
  // One value may hold only along with another, as when settings move into a block.
  while (ended.length > 0) {
    const state = ended.reduce((values, difference) => applied(values, difference, site), old);
    const left = planAfter(state);
    const added = left.filter((each) => !atFirst.some(isAt(each)));
    const held = ended.filter((each) => !left.some(isAt(each)) && !added.some(({ path }) => path[0] === each.path[0]));
    if (held.length === ended.length && added.length === 0) return { state, ended };
    ended = held.length < ended.length ? held : [];
  }
  return { state: old, ended: [] };
}
