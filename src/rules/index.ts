import { bpgRules } from './bpg/index.ts';
import { coreRules } from './core/index.ts';
import { pulumiRules } from './pulumi/index.ts';
import type { Rule } from './rule.ts';
import { telmateRules } from './telmate/index.ts';

export const RULES: readonly Rule[] = [...coreRules, ...telmateRules, ...bpgRules, ...pulumiRules];
