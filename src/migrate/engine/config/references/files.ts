import { join } from 'node:path';
import { parseAddress } from '../../../../hcl/address.ts';
import type { Configuration } from '../../../../hcl/configuration.ts';
import { withLineEndsOf } from '../../../../hcl/edit/print.ts';
import { locate } from '../../../../hcl/locate.ts';
import { type Module, resourceKey } from '../../../../hcl/module.ts';
import { parseFile } from '../../../../hcl/parse.ts';
import type { Attribute, Block, Body, Expression, SourceFile, Span } from '../../../../hcl/syntax.ts';
import { attributeOf } from '../../../../hcl/walk.ts';
import { splice, type Splice } from '../../../../util/span.ts';
import { remarkOf, warningOf, type Remarks } from '../../report.ts';
import { bind, type ExpressionContext, type Names, rewrite } from './expression.ts';
import { collectionOf, elementOf, firstOf, type Flow, holdsMigrated, recordOf } from './flow.ts';
import type { Renames } from './renames.ts';

/** What a migration did to the resources that others refer to. */
export interface Changes {
  /** By module folder, then by `TYPE.NAME` with the old type. */
  renames: ReadonlyMap<string, ReadonlyMap<string, Renames>>;
  /** New names of types. */
  types: ReadonlyMap<string, string>;
  /** What a message calls a migrated object. */
  subject?: string;
  /** Whether a resource keeps its type all the same. */
  stays?: (module: Module, type: string, name: string) => boolean;
}

const RULE = 'core/references';
const ADDRESS_BLOCKS = new Set(['moved', 'import', 'removed']);
const ADDRESS_ARGUMENTS = ['from', 'to'];
const isRepeated = (block: Block): boolean => ['count', 'for_each'].some((name) => attributeOf(block, name));

/** Follows migrated resources through locals, module outputs and module inputs. */
class Flows {
  readonly #modules: Map<string, Configuration['modules'][number]>;
  readonly #known = new Map<Attribute, Flow | undefined>();

  constructor(
    modules: Configuration['modules'],
    private readonly changes: Changes,
  ) {
    this.#modules = new Map(modules.map((module) => [join(module.dir), module]));
  }

  #flowOf(module: Module, file: SourceFile, attribute: Attribute | undefined, owner?: Block): Flow | undefined {
    if (attribute && !this.#known.has(attribute)) {
      // Set first, which ends a cycle of references.
      this.#known.set(attribute, undefined);
      const quiet = { source: file.text, refuse: () => {}, lose: () => {} };
      this.#known.set(attribute, rewrite(attribute.expression, this.namesIn(module, file, owner), quiet).flow);
    }
    return attribute && this.#known.get(attribute);
  }

  #calledBy(module: Module, name: string): Module | undefined {
    const child = this.#modules.get(join(module.dir))?.children.get(name);
    return child && this.#modules.get(join(child.module.dir));
  }

  #outputsOf(module: Module, name: string): Flow | undefined {
    const [call, child] = [module.calls.get(name), this.#calledBy(module, name)];
    if (!call || !child) return undefined;
    const outputs = [...child.outputs].map(
      ([output, { file, block }]) => [output, () => this.#flowOf(child, file, attributeOf(block, 'value'))] as const,
    );
    return isRepeated(call.block) ? collectionOf(recordOf(new Map(outputs))) : recordOf(new Map(outputs));
  }

  #inputOf(module: Module, variable: string): Flow | undefined {
    for (const caller of this.#modules.values()) {
      for (const [name, { file, block }] of caller.calls) {
        const flow =
          this.#calledBy(caller, name) === module && this.#flowOf(caller, file, attributeOf(block, variable), block);
        if (flow) return flow;
      }
    }
    return undefined;
  }

  instanceOf(module: Module, type: string, name: string): Flow | undefined {
    const renames = this.changes.renames.get(module.dir)?.get(`${type}.${name}`);
    return renames && { kind: 'migrated', renames, dir: module.dir };
  }

  #fieldOf(module: Module, root: string, name: string): Flow | undefined {
    if (root === 'module') return this.#outputsOf(module, name);
    if (root === 'var') return this.#inputOf(module, name);
    const local = root === 'local' ? module.locals.get(name) : undefined;
    if (local) return this.#flowOf(module, local.file, local.attribute);
    const resource = module.resources.get(resourceKey({ mode: 'managed', type: root, name }));
    const instance = this.instanceOf(module, root, name);
    return resource && isRepeated(resource.block) ? collectionOf(instance) : instance;
  }

  /** The names that an expression can use inside a top-level block. */
  namesIn(module: Module, file: SourceFile, owner?: Block): Names {
    return (root, member) => {
      if (root === 'each')
        return {
          flow: recordOf(
            new Map([['value', () => elementOf(this.#flowOf(module, file, owner && attributeOf(owner, 'for_each')))]]),
          ),
        };
      const flow: Flow = { kind: 'record', field: (name) => this.#fieldOf(module, root, name), names: () => [] };
      return { flow, text: (!this.stays(module, root, member) && this.changes.types.get(root)) || root };
    };
  }

  stays(module: Module, type: string, name = ''): boolean {
    const isDeclared = module.resources.has(resourceKey({ mode: 'managed', type, name }));
    return isDeclared && this.changes.stays?.(module, type, name) === true;
  }

  /** Whether the resource that a `moved`, `import` or `removed` block is about keeps its type. */
  keepsAddress(module: Module, block: Block, source: string): boolean {
    const span = (attributeOf(block, 'to') ?? attributeOf(block, 'from'))?.expression;
    const address = span && parseAddress(source.slice(span.start, span.end).replace(/\[[^\]]*\]/g, ''));
    const owner = address?.modules.reduce<Module | undefined>(
      (outer, { name }) => outer && this.#calledBy(outer, name),
      module,
    );
    if (!address || !owner) return false;
    return block.type === 'removed'
      ? !!this.changes.stays?.(owner, address.type, address.name)
      : this.stays(owner, address.type, address.name);
  }
}

const STEPS = String.raw`(?:\.[\w-]+|\[[^[\]]+\])+`;

/** `replace_triggered_by` takes only references. Of a value that is now worked out, the last part stands for it. */
function triggerSplices(triggers: Expression[], names: Names, context: ExpressionContext): Splice[] {
  return triggers.map((trigger) => {
    const { text } = rewrite(trigger, names, context);
    const [type = '', name] = context.source.slice(trigger.start, trigger.end).match(/[\w-]+/g) ?? [];
    const reference = new RegExp(`\\b${names(type, name)?.text ?? type}${STEPS}`, 'g');
    return { ...trigger, text: text.match(reference)?.at(-1) ?? text };
  });
}

function splicesIn(body: Body, names: Names, context: ExpressionContext): Splice[] {
  return body.items.flatMap((item): Splice[] => {
    if (item.kind === 'attribute') {
      if (item.name === 'replace_triggered_by' && item.expression.kind === 'tuple')
        return triggerSplices(item.expression.elements, names, context);
      const isPathList = item.name === 'ignore_changes';
      return isPathList ? [] : [{ ...item.expression, text: rewrite(item.expression, names, context).text }];
    }
    const forEach = item.type === 'dynamic' ? attributeOf(item, 'for_each') : undefined;
    if (!forEach) return splicesIn(item, names, context);
    const iterator = attributeOf(item, 'iterator')?.expression;
    const element = elementOf(rewrite(forEach.expression, names, context).flow);
    const inner = bind(
      names,
      iterator?.kind === 'variable' ? iterator.name : (item.labels[0] ?? ''),
      recordOf(new Map([['value', () => element]])),
    );
    return item.items.flatMap((part) => splicesIn({ items: [part] }, part === forEach ? names : inner, context));
  });
}

/** `moved`, `import` and `removed` hold addresses, in which only the type changes. */
function addressSplices(block: Block, source: string, types: Changes['types']): Splice[] {
  const splices = ADDRESS_ARGUMENTS.flatMap((name) => {
    const span = attributeOf(block, name)?.expression;
    const text =
      span &&
      source
        .slice(span.start, span.end)
        .replace(/"[^"]*"|(?<![\w-])(?:module|data)\.[\w-]+|[\w-]+(?=\.)/g, (word) => types.get(word) ?? word);
    return span && text ? [{ ...span, text }] : [];
  });
  // A block that made this very change of type would now move a resource onto itself.
  return splices[0]?.text === splices[1]?.text ? [] : splices;
}

/** The resource that `self` stands for. A `removed` block has the provisioners of one that is gone. */
function selfOf(block: Block, source: string): { type: string; name: string } {
  const from = block.type === 'removed' ? attributeOf(block, 'from')?.expression : undefined;
  const [type = '', name = ''] = block.type === 'resource' ? block.labels : [];
  return (from && parseAddress(source.slice(from.start, from.end))) ?? { type, name };
}

/**
 * Translates every reference to a migrated resource in the given texts, by file path.
 * `keepsOutputs`: a root output whose value would change its shape is refused, as the next plan would show it.
 */
export function rewriteReferences(
  configurations: readonly Configuration[],
  texts: Map<string, string>,
  changes: Changes,
  keepsOutputs: boolean,
  remarks: Remarks,
): void {
  const modules = configurations.flatMap((configuration) => configuration.modules);
  const flows = new Flows(modules, changes);
  const rootDirs = new Set(configurations.map(({ root }) => root.dir));
  const rewritten = new Set<string>();

  function splicesOfBlock(
    module: Module,
    file: SourceFile,
    block: Block,
    say: (kind: keyof Remarks, at: Span, message: string, help: string) => void,
  ): Splice[] {
    const holdsAddresses = ADDRESS_BLOCKS.has(block.type);
    const { type, name } = selfOf(block, file.text);
    const oldTypes = [...changes.types.keys()].filter((old) => changes.types.get(old) === type);
    const self = firstOf([type, ...oldTypes].map((each) => flows.instanceOf(module, each, name)));
    const names = bind(flows.namesIn(module, file, block), 'self', self);
    const whole = (at: Span, kind: keyof Remarks): void =>
      say(
        kind,
        at,
        `This value holds a whole ${changes.subject ?? 'guest or device'}, whose attributes are no longer the same.`,
        'Name the attributes that you need, and tfpx translates them.',
      );
    const context: ExpressionContext = {
      source: file.text,
      // A provisioner that runs on destroy may name nothing but `self`.
      dir: self ? undefined : module.dir,
      refuse: (at, attribute, wayOut) =>
        say('blockers', at, `The reference to ${attribute} cannot be translated.`, wayOut),
      lose: (at) => whole(at, keepsOutputs ? 'blockers' : 'notes'),
    };
    const output = block.type === 'output' && rootDirs.has(module.dir) ? attributeOf(block, 'value') : undefined;
    if (output && holdsMigrated(rewrite(output.expression, names, context).flow)) context.lose(output);
    if (!holdsAddresses) return splicesIn(block, names, context);
    const others = block.items.filter((item) => item.kind === 'block' || !ADDRESS_ARGUMENTS.includes(item.name));
    return [
      ...(flows.keepsAddress(module, block, file.text) ? [] : addressSplices(block, file.text, changes.types)),
      ...splicesIn({ items: others }, names, context),
    ];
  }

  for (const module of modules) {
    for (const original of module.files) {
      if (rewritten.has(original.path)) continue;
      rewritten.add(original.path);
      const edited = texts.get(original.path);
      const file = edited === undefined ? original : parseFile(original.path, edited);
      const splices = file.body.items.flatMap((block) => {
        if (block.kind !== 'block') return [];
        return splicesOfBlock(module, file, block, (kind, at, message, help) => {
          // Lines are given as the user has them, so in an edited file only the block's own is known.
          const written = original.body.items.find(
            (item) => item.kind === 'block' && item.type === block.type && item.labels.at(-1) === block.labels.at(-1),
          );
          const same = written && original.text.startsWith(file.text.slice(block.start, at.start), written.start);
          const location = locate(original, (written?.start ?? 0) + (same ? at.start - block.start : 0));
          remarks[kind].push((kind === 'notes' ? warningOf : remarkOf)(RULE, { message, help }, { location }));
        });
      });
      const text = splice(file.text, splices);
      if (text !== original.text) texts.set(original.path, withLineEndsOf(original.text, text));
    }
  }
}
