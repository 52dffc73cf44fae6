import { unlessRefused } from '../util/errors.ts';
import type { Masker } from '../util/masker.ts';
import { oncePer } from '../util/memo.ts';
import { isSecretName } from '../util/secrets.ts';
import { evaluate } from './evaluate.ts';
import { type ModuleInstance, stepOf } from './module-instance.ts';
import type { Module } from './module.ts';
import type { Scope } from './scope.ts';
import { constantOf } from './settings.ts';
import type { Block, Body, Expression } from './syntax.ts';
import { isObject, knownPart, UNKNOWN, type Value } from './value.ts';
import { childrenOf } from './walk.ts';

/** Functions whose arguments are as secret as their result. */
const PASSES_ON = /^(bcrypt|md5|sha\d+|base64\w+|urlencode|trimspace|chomp|(non)?sensitive|tostring|coalesce|try)$/;

function markedIn(expression: Expression): Expression[] {
  if (expression.kind === 'call' && expression.name === 'sensitive') return [expression];
  if (expression.kind !== 'object') return childrenOf(expression).flatMap(markedIn);
  return expression.entries.flatMap(({ key, value }) =>
    key.kind === 'literal' && isSecretName(String(key.value)) ? [value] : markedIn(value),
  );
}

function isSecretBlock(block: Block): boolean {
  const isNamed = block.labels.length === 1 && isSecretName(block.labels[0] ?? '');
  return isNamed || constantOf(block, 'sensitive') === true || constantOf(block, 'ephemeral') === true;
}

/** What is written for a password, a key or a token, for a sensitive variable or output, or inside `sensitive()`. */
export const secretExpressionsIn = oncePer((body: Body | Block): Expression[] => {
  const type = 'type' in body ? body.type : undefined;
  const hasSecretValue = 'type' in body && isSecretBlock(body);
  return body.items.flatMap((item) => {
    if (item.kind === 'block') return secretExpressionsIn(item);
    // A backend's `key` is the path of its state.
    if (type === 'backend' && item.name === 'key') return [];
    const isSecret =
      isSecretName(item.name) ||
      item.name.endsWith('headers') ||
      (hasSecretValue && /^(default|value)$/.test(item.name));
    return isSecret ? [item.expression] : markedIn(item.expression);
  });
});

/** Adds an expression's value, and the values that it is made from. */
function addValue(masker: Masker, expression: Expression, scope: Scope): void {
  const value = evaluate(expression, scope);
  masker.addComputed(knownPart(value));
  const { kind } = expression;
  const passesOn = kind === 'call' ? PASSES_ON.test(expression.name) : kind === 'template' && value === UNKNOWN;
  const parts =
    kind === 'conditional' ? [expression.whenTrue, expression.whenFalse] : passesOn ? childrenOf(expression) : [];
  for (const part of parts) addValue(masker, part, scope);
}

function addModule(masker: Masker, owner: ModuleInstance): void {
  const { variables, files, resources, calls } = owner.module;
  const values = owner.resolveName('var');
  for (const [name, { block }] of variables) {
    if (isSecretBlock(block) && isObject(values)) masker.addAll(knownPart(values[name] ?? null));
  }
  for (const { body } of files) for (const each of secretExpressionsIn(body)) addValue(masker, each, owner.scope);

  for (const declaration of [...resources.values(), ...calls.values()]) {
    const expressions = secretExpressionsIn(declaration.block);
    const isCall = declaration.block.type === 'module';
    if (expressions.length === 0 && !isCall) continue;
    const repetition = owner.repetitionOf(declaration);
    for (const key of repetition.instances?.keys() ?? [undefined]) {
      if (key !== undefined) for (const each of expressions) addValue(masker, each, repetition.scopeOf(key));
      const child = isCall && owner.child(stepOf(declaration.block.labels[0] ?? '', key));
      if (child) addModule(masker, child);
    }
  }
}

/** Adds what is given for a root module's sensitive variables, and under a secret's name for any other. */
export function addInputSecrets(masker: Masker, { variables }: Module, inputs: readonly [string, Value][]): void {
  for (const [name, value] of inputs) {
    const variable = variables.get(name);
    if (variable && isSecretBlock(variable.block)) masker.addAll(knownPart(value));
    else masker.addNamed({ [name]: knownPart(value) });
  }
}

/** Adds the secrets of a root module and all that it calls. */
export function addConfigurationSecrets(masker: Masker, root: ModuleInstance): void {
  // This may run while that very error is being printed.
  unlessRefused(() => addModule(masker, root));
}
