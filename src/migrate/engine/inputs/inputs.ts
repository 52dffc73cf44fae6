import { isDeepStrictEqual } from 'node:util';
import { attributeOf, isDynamic, iteratorOf } from '../../../hcl/edit/body.ts';
import type { DraftBlock, DraftFile } from '../../../hcl/edit/draft.ts';
import { literalText } from '../../../hcl/edit/source-text.ts';
import type { Json } from '../../../util/json.ts';
import type { ResourceDraft } from '../resource-draft.ts';
import { chainTo, type Site, sitesIn } from '../site.ts';
import { carry, takesInputs } from './add.ts';
import { changeInputs, type Outcome, type Want } from './change.ts';
import { convertInput } from './convert.ts';
import type { EditedRoots } from './edited-roots.ts';
import { changeEntry, type EntryWant } from './entries.ts';
import { wrapInLocal } from './local.ts';
import { changedUses, usesIn } from './uses.ts';

/** Edits what a resource block reads. Each edit is proved by evaluating every root module again, or else taken back. */
export class Inputs {
  constructor(
    private readonly edited: EditedRoots,
    private readonly file: DraftFile,
    private readonly resource: () => ResourceDraft,
  ) {}

  /** Writes each value where it comes from. A want that is not in the result and not met found no place of its own. */
  change(wants: Want[], others: Want[] = []): Map<Want, Outcome> {
    return changeInputs(this.edited, this.file.source, wants, others);
  }

  /** Adds or removes an entry that a `dynamic` block goes over. If the want is not met afterwards, it found no place. */
  changeEntry(want: EntryWant, others: Pick<EntryWant, 'parent' | 'isMet'>[]): void {
    changeEntry(this.edited, this.file.source, want, others);
  }

  /**
   * Adds an optional input that has each chosen value, and gives the expression that reads it: a variable, or a key of
   * the `for_each` entries. A choice without a value, and any instance that comes later, gets `otherwise`.
   */
  add(name: string, choices: { site: Site; value?: Json }[], otherwise: string): string | undefined {
    const { edited } = this;
    const { block, sites } = this.resource();
    const [first] = choices;
    if (!first?.site.scope.module) return undefined;
    edited.open();
    const chosen = new Map(choices.map(({ site, value }) => [site.id, value]));
    const targets = sitesIn(sites, first.site.body).map((site) => {
      const [usual, value] = [site.evaluate(otherwise), chosen.get(site.id)];
      return { site, scope: site.scope, usual, value: isDeepStrictEqual(usual, value) ? undefined : value };
    });
    if (targets.every(({ value }) => value === undefined)) return otherwise;
    const iterators = (chainTo(block, first.site.body) ?? []).filter(isDynamic).map(iteratorOf).reverse();
    const before = usesIn(edited.roots);
    let text: string | undefined;
    const isRight = ({ site, value, usual }: (typeof targets)[number]): boolean =>
      isDeepStrictEqual(site.evaluate(text ?? ''), value === undefined ? usual : value);
    const isKept = edited.attempt(
      () => (text = carry(edited, targets, { name, otherwise, iterators })) !== undefined,
      () => targets.every(isRight) && changedUses(before, usesIn(edited.roots)).length === 0,
    );
    if (!isKept) return undefined;
    this.resource().note({
      at: first.site.body,
      message: `${name} now has an optional input of its own, since a guest differs from what the HCL gave it.`,
      help: 'It is set for the guests that need it, and wins where it is set.',
    });
    return text;
  }

  /** Whether the block is in a module that others give its inputs. */
  get isInModule(): boolean {
    return this.resource().sites.some(({ scope }) => takesInputs(scope));
  }

  /** Whether the block is in a module that has callers beyond those in view. */
  get hasHiddenCallers(): boolean {
    return this.resource().sites.some(({ scope }) => scope.module?.node.remote);
  }

  /** Converts all values of an attribute's input where they are written, if all are in view and have no other use. */
  convert(body: DraftBlock, name: string, convert: (old: Json) => Json): boolean {
    const resource = this.resource();
    const attribute = resource.keepsInputs ? undefined : attributeOf(body, name);
    const example = attribute && convertInput(this.edited, sitesIn(resource.sites, body), attribute, convert);
    if (!example) return false;
    this.edited.convertedIn.add(this.file.source.path);
    const [old, now] = example.map(literalText);
    const sample = `${old}${now}`.length <= 60 ? `: ${old} is now ${now}` : '';
    resource.note({
      at: attribute,
      message: `The values of ${attribute.text} were converted where they are written${sample}.`,
      help: 'Write new ones in that form too.',
    });
    return true;
  }

  /** Moves an expression of `body` into a local value, once, and gives the reference. `text` itself if it must stay. */
  local(body: DraftBlock, name: string, text: string): string {
    return wrapInLocal(this.edited, this.resource(), this.file, { body, name, text });
  }
}
