import type { Rule } from '../rule.ts';

export const bpgRules: Rule[] = [];
