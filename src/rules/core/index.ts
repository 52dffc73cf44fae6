import type { Rule } from '../rule.ts';

export const coreRules: Rule[] = [];
