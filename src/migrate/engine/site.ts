import { attributeOf, blocksOf, contentOf, isDynamic, iteratorOf, typeOf } from '../../hcl/edit/body.ts';
import type { DraftBlock } from '../../hcl/edit/draft.ts';
import { evaluate, evaluateArgument } from '../../hcl/evaluate.ts';
import { parseExpression } from '../../hcl/parse.ts';
import { iterationsOf } from '../../hcl/repetition.ts';
import type { Scope } from '../../hcl/scope.ts';
import { isSensitive } from '../../hcl/sensitivity.ts';
import type { Expression } from '../../hcl/syntax.ts';
import { toJson, type Value } from '../../hcl/value.ts';
import type { ClusterFacts } from '../../pve/facts.ts';
import type { AttributePath } from '../../util/attribute-path.ts';
import type { Json, JsonObject } from '../../util/json.ts';
import { remembered } from '../../util/memo.ts';
import type { Instance } from './route.ts';

/** What all the sites of one instance share. */
interface Root {
  instance?: Instance;
  cluster: ClusterFacts;
  added: ReadonlySet<DraftBlock>;
  parsed: Map<string, Expression>;
  edited: { edition: number };
}

/** A block of a draft as one instance sees it: one repetition of it, if it is dynamic. It shows later edits too. */
export class Site {
  readonly instance?: Instance;
  /** The cluster of its root and workspace. */
  readonly cluster: ClusterFacts;
  /** Where the block's settings stand. */
  readonly body: DraftBlock;
  #scope?: { edition: number; scope: Scope };

  constructor(
    private readonly root: Root,
    /** The block as it is written, which may be a `dynamic` one. */
    readonly declaration: DraftBlock,
    private readonly findScope: () => Scope,
    /** The same for two sites that stand for one repetition of one block. */
    readonly id: string,
    /** As `ignore_changes` counts. */
    readonly path: AttributePath = [],
    /** Among the blocks of its type. */
    readonly position = 0,
    /** The key of each `dynamic` block around it, as an expression. */
    readonly iteratorKeys: string[] = [],
  ) {
    this.instance = root.instance;
    this.cluster = root.cluster;
    this.body = contentOf(declaration);
  }

  /** It follows the edits of inputs. */
  get scope(): Scope {
    const { edition } = this.root.edited;
    if (this.#scope?.edition !== edition) this.#scope = { edition, scope: this.findScope() };
    return this.#scope.scope;
  }

  #parse(text: string): Expression {
    return remembered(this.root.parsed, text, parseExpression);
  }

  /** The value of an expression here, or nothing if it is not known. */
  evaluate(text: string): Json | undefined {
    return toJson(this.partialValueOf(text));
  }

  partialValueOf(text: string): Value {
    return evaluate(this.#parse(text), this.scope);
  }

  isSensitive(text: string): boolean {
    return isSensitive(this.#parse(text), this.scope);
  }

  /** An attribute's value: `null` if it is not set, nothing if it is not known. */
  value(name: string): Json | undefined {
    const attribute = attributeOf(this.body, name);
    return attribute ? toJson(evaluateArgument(this.#parse(attribute.text), this.scope)) : null;
  }

  values(only?: readonly string[]): JsonObject {
    return knownValuesOf(this, only);
  }

  /** Whether an attribute or a block of this name is written, whatever its value. */
  has(name: string): boolean {
    return this.body.items.some((item) => (item.kind === 'block' ? typeOf(item) : item.name) === name);
  }

  #scopesOf(block: DraftBlock): Scope[] | undefined {
    const forEach = isDynamic(block) ? attributeOf(block, 'for_each') : undefined;
    if (!forEach) return [this.scope];
    return iterationsOf(forEach.expression, iteratorOf(block), this.scope)?.map(([, scope]) => scope);
  }

  /** The nested blocks of one type, or nothing if their number is not known. */
  children(type: string): Site[] | undefined {
    const children: Site[] = [];
    let index = 0;
    for (const block of blocksOf(this.body, type)) {
      const scopes = this.#scopesOf(block);
      if (!scopes) return undefined;
      const keys =
        isDynamic(block) && !this.root.added.has(block)
          ? [...this.iteratorKeys, `${iteratorOf(block)}.key`]
          : this.iteratorKeys;
      const { edition } = this.root.edited;
      for (const [at, scope] of scopes.entries()) {
        const findScope = (): Scope =>
          this.root.edited.edition === edition ? scope : (this.#scopesOf(block)?.[at] ?? scope);
        const id = `${this.id}/${at}`;
        children.push(new Site(this.root, block, findScope, id, [...this.path, type, index], children.length, keys));
        if (!this.root.added.has(block)) index++;
      }
    }
    return children;
  }

  /** The first block along a path of types. */
  child(...types: string[]): Site | undefined {
    return types.reduce<Site | undefined>((site, type) => site?.children(type)?.[0], this);
  }
}

export type GuestSite = Site & { instance: Instance };

/** The sites that are in state. */
export const guestSites = ({ sites }: { sites: Site[] }): GuestSite[] =>
  sites.filter((site): site is GuestSite => site.instance !== undefined);

/** The blocks that lead from one block to another within it. */
export function chainTo(from: DraftBlock, target: DraftBlock): DraftBlock[] | undefined {
  if (from === target || contentOf(from) === target) return [];
  for (const block of blocksOf(contentOf(from))) {
    const chain = chainTo(block, target);
    if (chain) return [block, ...chain];
  }
  return undefined;
}

/** Every known repetition of a block that lies somewhere under `roots`. */
export function sitesIn(roots: Site[], block: DraftBlock): Site[] {
  const chain = roots[0] && chainTo(roots[0].declaration, block);
  const step = (sites: Site[], next: DraftBlock): Site[] =>
    sites.flatMap((site) => site.children(typeOf(next))?.filter(({ declaration }) => declaration === next) ?? []);
  return chain?.reduce(step, roots) ?? [];
}

/** A block's known values in the shape that state has. With `only`, just those attributes and blocks. */
export function knownValuesOf(site: Site, only?: readonly string[]): JsonObject {
  const values: JsonObject = {};
  for (const item of site.body.items) {
    const name = item.kind === 'block' ? typeOf(item) : item.name;
    if (name in values || (only && !only.includes(name))) continue;
    values[name] = item.kind === 'block' ? site.children(name)?.map((child) => knownValuesOf(child)) : site.value(name);
  }
  return values;
}
