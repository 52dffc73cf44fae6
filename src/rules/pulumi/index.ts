import type { Rule } from '../rule.ts';

export const pulumiRules: Rule[] = [];
