import { DraftAttribute } from '../../hcl/edit/draft.ts';
import { argument, operand, optionPiecesOf, piecesOf, sourceOf, templateText } from '../../hcl/edit/source-text.ts';
import { unwrapped } from '../../hcl/evaluate.ts';
import { parseExpression } from '../../hcl/parse.ts';
import { parseOptions } from '../../pve/options.ts';
import type { Json } from '../../util/json.ts';
import { referenceNameOf } from '../engine/inputs/names.ts';
import type { ResourceDraft } from '../engine/resource-draft.ts';
import type { Site } from '../engine/site.ts';
import { possibleValues } from '../engine/values/possible.ts';

/** Gives the expression for one option of a string such as `ip=…,gw=…`. Nothing if the string never has it. */
export type Options = (key: string) => string | undefined;

/** A string as a condition and its two results, also where a choice inside a template adds an option. */
function choiceIn(text: string): [condition: string, whenTrue: string, whenFalse: string] | undefined {
  const pieces = piecesOf(text);
  for (const [at, piece] of pieces.entries()) {
    if (typeof piece === 'string') continue;
    const choice = unwrapped(parseExpression(piece.expression));
    if (choice.kind !== 'conditional') continue;
    const [yes, no] = [sourceOf(piece.expression, choice.whenTrue), sourceOf(piece.expression, choice.whenFalse)];
    if (pieces.length > 1 && !/\w=/.test(yes + no)) continue;
    const whole = (result: string): string => templateText(pieces.toSpliced(at, 1, ...piecesOf(result)));
    return [sourceOf(piece.expression, choice.condition), whole(yes), whole(no)];
  }
  return undefined;
}

function writtenOption(text: string, key: string): string | undefined {
  const choice = choiceIn(text);
  if (!choice) {
    const options = text === 'null' ? new Map<string, never>() : optionPiecesOf(text);
    return options && (options.has(key) ? templateText(options.get(key) ?? []) : 'null');
  }
  const [condition, ...results] = choice;
  const [yes, no] = results.map((result) => writtenOption(result, key));
  if (yes === undefined || no === undefined) return undefined;
  if (yes === no || (no === 'null' && condition === `${yes} != null`)) return yes;
  return yes === 'null' && condition === `${no} == null` ? no : `${condition} ? ${operand(yes)} : ${no}`;
}

const optionsOf = (text: Json): Record<string, string> => (typeof text === 'string' ? parseOptions(text) : {});

/** Takes a string apart in the source, where its options' names are written out. Any other is made a map, once. */
export function optionsIn(resource: ResourceDraft, attribute: DraftAttribute, keys: string[]): Options {
  const { text } = attribute;
  const written = new Map(keys.map((key) => [key, writtenOption(text, key)]));
  // An interpolation may hold further options.
  const isRight = (site: Site, key: string, option: string): boolean => {
    const [whole, part] = [site.evaluate(text), site.evaluate(option)];
    return typeof whole !== 'string' || typeof part === 'number' || (parseOptions(whole)[key] ?? null) === part;
  };
  const isSpelledOut = [...written].every(
    ([key, option]) => option !== undefined && resource.sites.every((site) => isRight(site, key, option)),
  );
  if (isSpelledOut) return (key) => (written.get(key) === 'null' ? undefined : written.get(key));

  const seen = possibleValues(resource.sites, text).map((value) => (value === undefined ? value : optionsOf(value)));
  const value = (old: Json): Json => {
    seen.push(optionsOf(old));
    return optionsOf(old);
  };
  const { block, inputs } = resource;
  const pairs = `regexall("(\\\\w+)=([^,]+)", ${argument(text)})`;
  const mayBeNull = possibleValues(resource.sites, text).includes(null);
  const parsed = `{ for option in ${mayBeNull ? `try(${pairs}, [])` : pairs} : option[0] => option[1] }`;
  const isConverted = inputs.convert(block, attribute.name, value);
  // A default inside the expression is converted too, so its text has changed.
  const map = isConverted
    ? operand(attribute.text)
    : inputs.local(block, `${referenceNameOf(text) ?? attribute.name}_options`, parsed);
  if (map === parsed) return (key) => `try(regex("${key}=([^,]+)", ${argument(text)})[0], null)`;

  const known = seen.filter((options) => options !== undefined);
  // Outside a module, an input that was converted where it is written has just the options that were seen there.
  const isClosed = isConverted && !inputs.isInModule;
  return (key) => {
    const having = known.filter((options) => key in options);
    if (isClosed && having.length === 0) return undefined;
    const isAlwaysSet = having.length > 0 && having.length === known.length && (isClosed || key === 'ip');
    return isAlwaysSet ? `${map}.${key}` : `try(${map}.${key}, null)`;
  };
}

/** An attribute for each option that the string may have. `names` gives each attribute's option. */
export function optionAttributes(options: Options, names: Record<string, string>): DraftAttribute[] {
  return Object.entries(names).flatMap(([name, key]) => {
    const option = options(key);
    return option === undefined ? [] : [new DraftAttribute(name, option)];
  });
}
