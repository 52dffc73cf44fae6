import { join } from 'node:path';
import { InputError } from '../util/errors.ts';
import { isJsonObject, type JsonObject } from '../util/json.ts';
import { currentMasker } from '../util/masker.ts';
import { evaluate } from './evaluate.ts';
import type { Module } from './module.ts';
import { parseExpression } from './parse.ts';
import { addInputSecrets } from './secrets.ts';
import { parseSource, Sources } from './sources.ts';
import { typeNameOf } from './type-constraint.ts';
import { UNKNOWN, type Value, type ValueObject } from './value.ts';
import { attributeOf, attributesOf } from './walk.ts';

/** Later ones win: `TF_VAR_` in `env`, the folder's own tfvars, `variables`, `varFiles`, `vars`. */
export interface InputOptions {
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
  /** The folder's tfvars files that are encrypted. Any variable that they could set is unknown. */
  encryptedFiles: string[];
}

/** git-crypt, Ansible Vault, SOPS, age and PGP. */
const ENCRYPTED = /\0|^\$ANSIBLE_VAULT|"ENC\[AES256_GCM,|^age-encryption\.org|^-----BEGIN (AGE|PGP) /;

async function parseVarFile(path: string, text: string): Promise<[string, Value][]> {
  if (!path.endsWith('.json')) {
    const { body } = await parseSource(path, text);
    return attributesOf(body).map(({ name, expression }) => [name, evaluate(expression, {})]);
  }
  try {
    const values: unknown = JSON.parse(text);
    if (isJsonObject(values)) return Object.entries(values as ValueObject);
  } catch {
    // The parser's message quotes the text, which may hold secrets.
  }
  throw new InputError(`${path} is not a JSON object of variables.`);
}

/** On the command line and in the environment, only a variable of a collection type or `any` is written as HCL. */
function parseArgument(module: Module, name: string, text: string): Value {
  const variable = module.variables.get(name);
  const type = variable && attributeOf(variable.block, 'type')?.expression;
  if (!type || ['string', 'number', 'bool'].includes(typeNameOf(type))) return text;
  try {
    return evaluate(parseExpression(text), {});
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(
      `The value given for the variable ${name} is not valid HCL. Put its strings in double quotes.`,
    );
  }
}

function ownVarFiles(dir: string, sources: Sources): string[] {
  const names = sources.list(dir);
  const first = ['terraform.tfvars', 'terraform.tfvars.json'].filter((name) => names.includes(name));
  return [...first, ...names.filter((name) => /\.auto\.tfvars(\.json)?$/.test(name))].map((name) => join(dir, name));
}

export async function readInputs(module: Module, sources: Sources, options: InputOptions): Promise<Inputs> {
  const { env = process.env, variables = {}, varFiles = [], vars = [] } = options;
  const values = new Map<string, Value>();
  const encryptedFiles: string[] = [];
  const setAll = (entries: [string, Value][]): void => {
    // A secret stays one when a later source overrides it.
    currentMasker().learn((masker) => addInputSecrets(masker, module, entries));
    entries.forEach((entry) => values.set(...entry));
  };

  for (const name of module.variables.keys()) {
    const text = env[`TF_VAR_${name}`];
    if (text !== undefined) setAll([[name, parseArgument(module, name, text)]]);
  }
  for (const path of ownVarFiles(module.dir, sources)) {
    const text = sources.read(path) ?? '';
    if (ENCRYPTED.test(text)) {
      encryptedFiles.push(path);
      for (const name of module.variables.keys()) values.set(name, UNKNOWN);
    } else setAll(await parseVarFile(path, text));
  }
  setAll(Object.entries(variables as ValueObject));
  for (const path of varFiles) {
    const text = sources.read(path) ?? new Sources().read(path);
    if (text === undefined) throw new InputError(`Cannot read ${path}: there is no such file. Check --var-file.`);
    if (ENCRYPTED.test(text)) throw new InputError(`${path} is encrypted. Give --var-file a decrypted copy.`);
    setAll(await parseVarFile(path, text));
  }
  for (const assignment of vars) {
    const [, name, text] = /^([^=]+)=(.*)$/s.exec(assignment) ?? [];
    if (name === undefined || text === undefined) throw new InputError('Write each --var as NAME=VALUE.');
    setAll([[name, parseArgument(module, name, text)]]);
  }
  return { values, encryptedFiles };
}
