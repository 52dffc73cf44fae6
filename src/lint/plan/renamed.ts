import { isDeepStrictEqual } from 'node:util';
import { isModelledGuest } from '../../providers/resource-types.ts';
import type { Plan } from '../../terraform/plan.ts';
import { type AttributePath, dottedPath } from '../../util/attribute-path.ts';
import { once } from '../../util/memo.ts';
import type { Reuse } from '../../util/read-cache.ts';
import type { Watched } from '../../util/reads.ts';
import { caseOf, type Identified, identify, matchAt, STAND_IN_NUMBERS } from './identities.ts';
import { assess, type Assessment } from './judge.ts';
import type { Candidates } from './releases.ts';
import type { Evidence, Scope } from './subject.ts';

/** What each identity of one guest is in another, all in lower case. */
type Renaming = Map<string, string>;

/** The attribute that a place in the evidence holds a value of, if any. */
function attributeAt({ lines }: Evidence, [part, second, ...rest]: PropertyKey[]): string {
  const isSide = (step: PropertyKey | undefined): boolean => step === 'before' || step === 'after';
  const inLine = part === 'lines' && isSide(rest[0]) && lines[Number(second)];
  if (inLine) return dottedPath([...inLine.path, ...rest.slice(1)] as AttributePath);
  const isValue = part === 'resource' ? isSide(second) : part === 'config' && second === 'values';
  return isValue ? dottedPath(rest as AttributePath) : '';
}

/** Whether `other` is the same text around identities of the same kind and case that agree with `renaming`, which it adds to. */
function extend(renaming: Renaming, { value, identities, rest, isFixed }: Identified, other: unknown): boolean {
  if (typeof other !== typeof value || (isFixed && other !== value)) return false;
  const text = String(other);
  let at = 0;
  for (const { lead, kind, key, letterCase } of identities) {
    const found = text.startsWith(lead, at) && matchAt(kind, text, at + lead.length);
    if (!found || caseOf(found) !== letterCase) return false;
    const [known, next] = [renaming.get(key), found.toLowerCase()];
    if (known === undefined) renaming.set(key, next);
    else if (known !== next) return false;
    at += lead.length + found.length;
  }
  return text.slice(at) === rest;
}

function standInsFor(values: readonly Identified[]): Renaming {
  const fixed = new Set(values.flatMap(({ identities, isFixed }) => (isFixed ? identities.map(({ key }) => key) : [])));
  const standIns: Renaming = new Map();
  for (const { key, kind, letterCase } of values.flatMap(({ identities }) => identities)) {
    if (fixed.has(key) || standIns.has(key)) continue;
    standIns.set(key, kind.standIn(STAND_IN_NUMBERS.first + standIns.size, letterCase !== 'none'));
  }
  return standIns;
}

function withStandIns({ value, identities, rest, isFixed }: Identified, standIns: Renaming): string | number {
  if (isFixed) return value;
  const pieces = identities.map(({ lead, key, letterCase }) => {
    const standIn = standIns.get(key) ?? key;
    return lead + (letterCase === 'upper' ? standIn.toUpperCase() : standIn);
  });
  return typeof value === 'number' ? Number(pieces[0]) : pieces.join('') + rest;
}

type Filler<Value> = (renaming: Renaming) => Value;

/** Makes copies of `value` with a guest's identities in the place of the stand-ins. Nothing if it quotes none. */
function fillerOf<Value>(value: Value, standIns: Renaming): Filler<Value> | undefined {
  const keys = new Map([...standIns].map(([key, standIn]) => [standIn, key]));
  const pattern = new RegExp(`(${[...keys.keys()].join('|').replaceAll('.', '\\.')})`, 'i');

  function ofText(text: string): Filler<string> | undefined {
    const [first = '', ...pieces] = text.split(pattern);
    if (pieces.length === 0) return undefined;
    const holes = pieces.flatMap((piece, at) =>
      at % 2
        ? []
        : { key: keys.get(piece.toLowerCase()) ?? '', isUpper: caseOf(piece) === 'upper', tail: pieces[at + 1] },
    );
    return (renaming) =>
      holes.reduce((filled, { key, isUpper, tail = '' }) => {
        const identity = renaming.get(key) ?? key;
        return filled + (isUpper ? identity.toUpperCase() : identity) + tail;
      }, first);
  }

  function of(part: unknown): Filler<unknown> | undefined {
    if (typeof part === 'string') return ofText(part);
    if (typeof part !== 'object' || part === null) return undefined;
    const fields = Object.entries(part).flatMap(([name, inner]) => {
      const fill = of(inner);
      return fill ? { name, fill } : [];
    });
    if (fields.length === 0) return undefined;
    return (renaming) => {
      const copy = (Array.isArray(part) ? part.slice() : { ...part }) as Record<string, unknown>;
      for (const { name, fill } of fields) copy[name] = fill(renaming);
      return copy;
    };
  }

  return of(value) as Filler<Value> | undefined;
}

type Judged = Assessment | undefined;

/**
 * Judges the guest once more with stand-ins for its identities, which shows just where the assessment quotes them.
 * Nothing if a rule looks at the plan's other changes, or if the stand-ins make any other difference.
 */
function templateOf(
  evidence: Evidence,
  standIns: Renaming,
  expected: Judged,
  candidates: Candidates,
  scope: Scope,
): Reuse<Renaming, Judged> | undefined {
  const { secrets } = scope;
  const asked = { forOthers: false };
  const changes = (): never[] => {
    asked.forOthers = true;
    return [];
  };
  const plan = Object.create(scope.plan, { changes: { get: changes } }) as Plan;
  const { result, answers } = secrets.noting(() => assess(evidence, candidates, { ...scope, plan }));
  const fill = fillerOf(result, standIns) ?? ((): Judged => result);
  if (asked.forOthers || !isDeepStrictEqual(fill(new Map()), expected)) return undefined;

  // One guest's name or address may be a secret, or make a value too long to show.
  const distinct = new Map(answers.map((each) => [`${each.question} ${each.text}`, each]));
  const questions = [...distinct.values()].flatMap((each) => fillerOf(each, standIns) ?? []);
  return (renaming) => {
    for (const questionFor of questions) {
      const { question, text, answer } = questionFor(renaming);
      if (secrets[question](text) !== answer) return undefined;
    }
    return { result: fill(renaming) };
  };
}

/** Lets the assessment of one guest serve those that differ from it by a one-to-one renaming of their identities. */
export function underOtherNames(
  run: Watched<Evidence, Judged>,
  candidates: Candidates,
  scope: Scope,
): Reuse<Evidence, Judged> | undefined {
  // Guest facts are looked up by id and by name.
  if (scope.facts || !isModelledGuest(run.input.resource.type)) return undefined;
  const found: (Identified | 'odd')[] = [];
  const reads = run.loosen((path, value) => {
    const identified = identify(attributeAt(run.input, path), value);
    if (identified) found.push(identified);
    return identified === 'odd' ? undefined : identified;
  });
  const values = found.filter((each) => each !== 'odd');
  const standIns = standInsFor(values);
  const { first, last } = STAND_IN_NUMBERS;
  if (values.length < found.length || standIns.size === 0 || first + standIns.size > last) return undefined;

  const template = once(() => {
    const evidence = reads.inputWith((each) => withStandIns(each, standIns));
    return templateOf(evidence, standIns, run.result, candidates, scope);
  });
  return (other) => {
    const renaming: Renaming = new Map();
    const fits = reads.fits(other, (each, value) => extend(renaming, each, value));
    return fits && new Set(renaming.values()).size === renaming.size ? template()?.(renaming) : undefined;
  };
}
