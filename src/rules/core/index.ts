import type { Rule } from '../rule.ts';
import { guestReplaced } from './guest-replaced.ts';

export const coreRules: Rule[] = [guestReplaced];
