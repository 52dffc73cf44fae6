import { isAbsolute, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { InputError, unlessRefused } from '../util/errors.ts';
import { jsonIn, type JsonObject } from '../util/json.ts';
import { cliArgs, flagsIn } from './cli-args.ts';
import { currentMasker } from '../util/masker.ts';
import { evaluateTyped } from './evaluate.ts';
import { isLoadedVarFile } from './file-names.ts';
import { fromJson, parseJson } from './functions/decoding.ts';
import { type InputSource, type InputSources, unitSource } from './input-source.ts';
import type { Module } from './module.ts';
import { parseExpression } from './parse.ts';
import type { RootEnvironment } from './scope.ts';
import { addInputSecrets } from './secrets.ts';
import { parseSource, Sources } from './sources.ts';
import type { Expression, SourceFile } from './syntax.ts';
import { typeNameOf } from './type-constraint.ts';
import { isKnown, isObject, UNKNOWN, type Value, type ValueObject } from './value.ts';
import { attributeOf, attributesOf } from './walk.ts';

/** An expression in `terragrunt.hcl`, or in a file that it includes. Its references are Terragrunt's, and have no scope. */
export interface InputPlace {
  file: SourceFile;
  expression: Expression;
}

/** A Terragrunt unit's `inputs`. */
export interface UnitInputs {
  /** As Terragrunt rendered them. What a mock gave is unknown. `place` is missing where an edit might not take effect. */
  values: ReadonlyMap<string, { value: Value; place?: InputPlace }>;
  /** The object in the unit's own file that takes a new input. */
  addTo?: InputPlace;
}

/** Later ones win: `inputs`, `TF_VAR_` in `env`, the folder's own tfvars, `TF_CLI_ARGS`, `variables`, `varFiles`, `vars`. */
export interface InputOptions {
  inputs?: UnitInputs;
  /** By default, this process's. */
  env?: NodeJS.ProcessEnv;
  /** Values by name, as a plan records them. */
  variables?: JsonObject;
  varFiles?: readonly string[];
  /** Each is `NAME=VALUE`. */
  vars?: readonly string[];
}

interface Inputs {
  values: Map<string, Value>;
  sources: InputSources;
  /** Tfvars files that are encrypted. Any variable that they could set is unknown. */
  encryptedFiles: string[];
  /** The same for those that `TF_CLI_ARGS` names and this root module lacks. */
  missingFiles: string[];
}

/** git-crypt, Ansible Vault, SOPS, age and PGP. */
const ENCRYPTED = /\0|^\$ANSIBLE_VAULT|"ENC\[AES256_GCM,|^age-encryption\.org|^-----BEGIN (AGE|PGP) /;

async function parseVarFile(
  root: RootEnvironment,
  path: string,
  text: string,
): Promise<[[string, Value][], InputSource]> {
  if (!path.endsWith('.json')) {
    const file = await parseSource(path, text);
    return [
      attributesOf(file.body).map(({ name, expression }) => [name, evaluateTyped(expression, { root })]),
      { kind: 'tfvars', file },
    ];
  }
  const values = jsonIn(text, parseJson);
  if (isObject(values)) return [Object.entries(values), { kind: 'json', path }];
  throw new InputError(`${path} is not a JSON object of variables.`);
}

/** On the command line and in the environment, only a variable of a collection type or `any` is written as HCL. */
function takesHcl(module: Module, name: string): boolean {
  const variable = module.variables.get(name);
  const type = variable && attributeOf(variable.block, 'type')?.expression;
  return type !== undefined && !['string', 'number', 'bool'].includes(typeNameOf(type));
}

function parseArgument(module: Module, root: RootEnvironment, name: string, text: string): Value {
  if (!takesHcl(module, name)) return text.normalize();
  const value = unlessRefused(() => evaluateTyped(parseExpression(text), { root }));
  if (value !== undefined) return value;
  throw new InputError(`The value given for the variable ${name} is not valid HCL. Put its strings in double quotes.`);
}

/** Terragrunt passes an input in the environment: a string as it is, and any other value as JSON. */
export function passedInput(module: Module, root: RootEnvironment, name: string, value: Value): Value {
  if (typeof value === 'string') return parseArgument(module, root, name, value);
  if (value === null || takesHcl(module, name)) return value;
  return isKnown(value) ? JSON.stringify(value) : UNKNOWN;
}

function ownVarFiles(dir: string, sources: Sources): string[] {
  const names = sources.list(dir).filter(isLoadedVarFile);
  const isAuto = (name: string): number => Number(name.includes('.auto.'));
  return names.sort((a, b) => isAuto(a) - isAuto(b)).map((name) => sources.nameOf(join(dir, name)));
}

function assignmentIn(module: Module, root: RootEnvironment, assignment: string, flag: string): [string, Value] {
  const [, name, text] = /^([^=]+)=(.*)$/s.exec(assignment) ?? [];
  if (name === undefined || text === undefined) throw new InputError(`Write each ${flag} as NAME=VALUE.`);
  return [name, parseArgument(module, root, name, text)];
}

export async function readInputs(module: Module, root: RootEnvironment, options: InputOptions): Promise<Inputs> {
  const { env = process.env, variables = {}, varFiles = [], vars = [] } = options;
  const { sources } = root.files;
  const [encryptedFiles, missingFiles] = [new Set<string>(), new Set<string>()];
  const values = new Map<string, Value>();
  const byName = new Map<string, InputSource>();
  const given = (by: string): InputSource => ({ kind: 'given', by });
  const setAll = (entries: [string, Value][], source: InputSource, into = values): void => {
    for (const [name] of entries) byName.set(name, source);
    // A secret stays one when a later source overrides it.
    currentMasker().learn((masker) => addInputSecrets(masker, module, entries));
    entries.forEach((entry) => into.set(...entry));
  };
  const readNamed = (path: string): string | undefined => sources.read(path) ?? new Sources().read(path);

  async function setFromFile(path: string, text: string | undefined, into = values): Promise<InputSource> {
    if (text !== undefined && !ENCRYPTED.test(text)) {
      const [entries, file] = await parseVarFile(root, sources.nameOf(path), text);
      // Beside an encrypted file, it may be a decrypted copy.
      const source = encryptedFiles.size > 0 ? given(path) : file;
      setAll(entries, source, into);
      return source;
    }
    (text === undefined ? missingFiles : encryptedFiles).add(path);
    for (const name of module.variables.keys()) {
      into.set(name, UNKNOWN);
      byName.set(name, given(path));
    }
    return given(path);
  }

  /** The values so far, under the flags that a command gets from the environment. */
  async function withFlags(flags: ReturnType<typeof flagsIn>): Promise<Map<string, Value>> {
    const flagged = new Map(values);
    for (const { name, value } of flags) {
      // Terraform runs in the root module, also under -chdir.
      const path = isAbsolute(value) ? value : join(module.dir, value);
      if (name === 'var-file') await setFromFile(path, readNamed(path), flagged);
      else setAll([assignmentIn(module, root, value, '-var in TF_CLI_ARGS')], given('TF_CLI_ARGS'), flagged);
    }
    return flagged;
  }

  for (const name of module.variables.keys()) {
    const [input, text] = [options.inputs?.values.get(name), env[`TF_VAR_${name}`]];
    if (input) setAll([[name, passedInput(module, root, name, input.value)]], unitSource(input.place, input.value));
    // A null goes in a tfvars file, which wins over the environment.
    if (text !== undefined && input?.value !== null)
      setAll([[name, parseArgument(module, root, name, text)]], given(`TF_VAR_${name}`));
  }
  for (const path of ownVarFiles(module.dir, sources)) await setFromFile(path, sources.read(path) ?? '');

  const flagsOf = (command: string, from = env): ReturnType<typeof flagsIn> =>
    flagsIn(cliArgs(from, command), ['var', 'var-file']);
  const planned = await withFlags(flagsOf('plan'));
  // An apply with no values of its own is given a saved plan. With some, it is not known which command the user means.
  const isSavedPlan = flagsOf('apply', { TF_CLI_ARGS_apply: env.TF_CLI_ARGS_apply }).length === 0;
  const applied = isSavedPlan ? planned : await withFlags(flagsOf('apply'));
  for (const name of new Set([...planned.keys(), ...applied.keys()])) {
    const value = planned.get(name);
    values.set(name, value !== undefined && isDeepStrictEqual(value, applied.get(name)) ? value : UNKNOWN);
    if (values.get(name) === UNKNOWN) byName.set(name, given('TF_CLI_ARGS'));
  }

  setAll(Object.entries(fromJson(variables as ValueObject) as ValueObject), given('the plan'));
  let forNew = options.inputs && unitSource(options.inputs.addTo);
  for (const path of varFiles) {
    const text = readNamed(path);
    if (text === undefined) throw new InputError(`Cannot read ${path}: there is no such file. Check --var-file.`);
    if (ENCRYPTED.test(text)) throw new InputError(`${path} is encrypted. Give --var-file a decrypted copy.`);
    forNew = await setFromFile(path, text);
  }
  setAll(
    vars.map((assignment) => assignmentIn(module, root, assignment, '--var')),
    given('--var'),
  );
  return {
    values,
    sources: { byName, forNew, isUnit: options.inputs !== undefined },
    encryptedFiles: [...encryptedFiles],
    missingFiles: [...missingFiles],
  };
}
