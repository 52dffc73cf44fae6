import type { Rule } from '../rule.ts';

export const telmateRules: Rule[] = [];
