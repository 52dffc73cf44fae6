import * as bpg from './bpg/index.ts';
import * as core from './core/index.ts';
import * as pulumi from './pulumi/index.ts';
import type { Rule } from './rule.ts';
import * as telmate from './telmate/index.ts';

/** By id. A rule's place means nothing: see `stage`. */
export const RULES: readonly Rule[] = [core, telmate, bpg, pulumi]
  .flatMap((folder) => Object.values<Rule>(folder))
  .sort((one, other) => (one.id < other.id ? -1 : 1));
