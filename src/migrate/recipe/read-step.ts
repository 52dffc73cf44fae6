import { getNodeValue, type Node } from 'jsonc-parser';
import { FUNCTION_NAMES } from '../../hcl/functions/index.ts';
import { fitsNumber } from '../../hcl/arithmetic.ts';
import type { Expression, TemplatePart } from '../../hcl/syntax.ts';
import type { JsoncFile } from '../../lint/policy/jsonc.ts';
import { unlessRefused } from '../../util/errors.ts';
import type { Json } from '../../util/json.ts';
import { didYouMean } from '../../util/suggest.ts';
import { Formula, partsOf } from './formula.ts';
import { lengthOf } from './paths.ts';
import type { PlacedStep, RecipeStep } from './recipe.ts';
import { changeStep } from './steps/change.ts';
import { defaultStep } from './steps/default.ts';
import { dropStep } from './steps/drop.ts';
import { renameStep } from './steps/rename.ts';
import { retypeStep, TYPES } from './steps/retype.ts';
import { toAttributeStep } from './steps/to-attribute.ts';
import { toBlockStep } from './steps/to-block.ts';

const PATH = /^[A-Za-z_][\w-]*(\.[A-Za-z_][\w-]*)*$/;
const META = /^(count|for_each|provider|depends_on|lifecycle|provisioner|connection|dynamic)$/;

/** One step of the file, with a reader for each kind of value. */
class StepEntry {
  readonly #entry: ReturnType<JsoncFile['entry']>;

  constructor(
    private readonly file: JsoncFile,
    node: Node,
    kind: string,
    keys: string[],
  ) {
    this.#entry = file.entry(node, `${kind} step`, [kind, ...keys]);
  }

  has(key: string): boolean {
    return this.#entry.members.has(key);
  }

  error(key: string, problem: string): Error {
    return this.file.error(this.#entry.required(key), `"${key}" ${problem}`);
  }

  path(key: string): string[] {
    const text = this.#entry.text(key);
    if (!PATH.test(text))
      throw this.error(key, 'must be names joined by dots, without indexes, such as "network.model".');
    const names = text.split('.');
    if (META.test(names[0] ?? ''))
      throw this.error(key, `names ${names[0]}, which is Terraform's and not the provider's.`);
    return names;
  }

  flag(key: string): boolean {
    const value: unknown = this.#entry.members.get(key)?.value;
    if (this.has(key) && typeof value !== 'boolean') throw this.error(key, 'must be true or false.');
    return value === true;
  }

  choice(key: string, choices: readonly string[]): string {
    const text = this.#entry.text(key);
    if (!choices.includes(text)) throw this.error(key, `must be ${choices.map((it) => `"${it}"`).join(' or ')}.`);
    return text;
  }

  names(key: string): string[] {
    const names = this.file
      .itemsOf(this.#entry.required(key), key, 'names')
      .map((item) => this.file.textOf(item, 'A name'));
    if (
      names.length > 0 &&
      new Set(names).size === names.length &&
      names.every((name) => /^[A-Za-z_][\w-]*$/.test(name))
    )
      return names;
    throw this.error(key, 'must list the names of one or more arguments, each once.');
  }

  value(key: string): Json {
    const check = (node: Node): void => {
      if (node.type === 'object') this.file.membersOf(node, 'A value');
      if (node.type === 'number' && !fitsNumber(this.file.text.slice(node.offset, node.offset + node.length)))
        throw this.file.error(node, 'This number has more digits than tfpx can keep.');
      node.children?.forEach(check);
    };
    const node = this.#entry.required(key);
    if (node.type === 'null') throw this.error(key, 'must not be null.');
    check(node);
    // The parser's objects have no prototype, and would equal no others.
    return structuredClone(getNodeValue(node) as Json);
  }

  /** `self` is the object in state, so a step that also edits the HCL has no such name. */
  formula(key: string, hasSelf = false): Formula {
    const text = this.#entry.text(key);
    const formula = unlessRefused(() => new Formula(text));
    if (!formula)
      throw this.error(key, 'must be an HCL expression, such as "lower(value)". A string in it needs its own quotes.');
    const parts = partsOf(formula.expression);
    const loops = parts
      .flatMap((part): (Expression | TemplatePart)[] => (part.kind === 'template' ? part.parts : [part]))
      .flatMap((part) => (part.kind === 'for' ? [part.keyName, part.valueName] : []));
    if (loops.includes('value'))
      throw this.error(key, 'has a loop that hides "value". Give its variable another name.');
    for (const part of parts) {
      if (part.kind === 'call' && !isKnownFunction(part.name))
        throw this.error(
          key,
          `calls ${part.name}, which tfpx cannot work out.${didYouMean(part.name, FUNCTION_NAMES)}`,
        );
      if (part.kind !== 'variable' || ['value', ...loops].includes(part.name) || (hasSelf && part.name === 'self'))
        continue;
      const help =
        part.name === 'self'
          ? 'Only "to" and "when" of a step with "in": "state" can.'
          : 'It can read "value". A string in it needs its own quotes.';
      throw this.error(key, `reads ${part.name}. ${help}`);
    }
    return formula;
  }

  optionalFormula(key: string, hasSelf = false): Formula | undefined {
    return this.has(key) ? this.formula(key, hasSelf) : undefined;
  }
}

/** A recipe reads no file. */
const isKnownFunction = (name: string): boolean =>
  /^(try|can)$/.test(name) || (FUNCTION_NAMES.includes(name) && !/^file|^templatefile$/.test(name));

/** By the key that names a step: its other keys, and how it is read. */
const KINDS: Record<string, { keys: string[]; read: (path: string[], entry: StepEntry) => RecipeStep }> = {
  rename: {
    keys: ['to', 'keepOld', 'overwrite'],
    read(path, entry) {
      const to = entry.path('to');
      if (lengthOf(path, to) !== undefined || lengthOf(to, path) !== undefined)
        throw entry.error('to', `must be another path than ${path.join('.')}, and neither may lie inside the other.`);
      return renameStep(path, to, { keepOld: entry.flag('keepOld'), overwrite: entry.flag('overwrite') });
    },
  },
  retype: {
    keys: ['from', 'to'],
    read(path, entry) {
      const [from, to] = [entry.choice('from', TYPES), entry.choice('to', TYPES)];
      const step = retypeStep(path, from, to);
      if (!step)
        throw entry.error('to', `is ${to}, and there is no one way there from ${from}. Say how with a "change" step.`);
      return step;
    },
  },
  change: {
    keys: ['to', 'when', 'back', 'in'],
    read: (path, entry) =>
      changeStep('recipe/change', path, {
        to: entry.formula('to', entry.has('in')),
        when: entry.optionalFormula('when', entry.has('in')),
        back: entry.optionalFormula('back'),
      }),
  },
  drop: { keys: ['in'], read: dropStep },
  default: { keys: ['value', 'in'], read: (path, entry) => defaultStep(path, entry.value('value')) },
  toAttribute: {
    keys: ['as'],
    read: (path, entry) => toAttributeStep(path, entry.choice('as', ['object', 'list']) === 'object'),
  },
  toBlock: {
    keys: ['from', 'attributes'],
    read: (path, entry) =>
      toBlockStep(
        path,
        entry.choice('from', ['object', 'list']) === 'object',
        entry.has('attributes') ? entry.names('attributes') : undefined,
      ),
  },
};

export function readStep(file: JsoncFile, node: Node): PlacedStep {
  const keys = [...file.membersOf(node, 'Each step').keys()];
  const [found, second] = Object.entries(KINDS).filter(([kind]) => keys.includes(kind));
  if (!found) {
    const kinds = Object.keys(KINDS);
    throw file.error(
      node,
      `This step needs one of ${kinds.map((kind) => `"${kind}"`).join(', ')}.${didYouMean(keys[0] ?? '', kinds)}`,
    );
  }
  const [kind, { keys: others, read }] = found;
  if (second) throw file.error(node, `This step has both "${kind}" and "${second[0]}". Make it two steps.`);
  const entry = new StepEntry(file, node, kind, others);
  const isStateOnly = entry.has('in') && entry.choice('in', ['state']) === 'state';
  const step = read(entry.path(kind), entry);
  // What leaves the state alone is still there for references, once the provider has read it again.
  const leftOut = kind === 'drop' ? { move: undefined, reading: undefined } : {};
  return { ...step, ...(isStateOnly && { inHcl: undefined, ...leftOut }), location: file.at(node) };
}
