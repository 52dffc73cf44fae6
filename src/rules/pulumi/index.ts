import type { Rule } from '../rule.ts';
import { filledDefaults } from './filled-defaults.ts';
import { phantomCdrom } from './phantom-cdrom.ts';
import { phantomSpeed } from './phantom-speed.ts';
import { renamedToken } from './renamed-token.ts';

export const pulumiRules: Rule[] = [phantomSpeed, phantomCdrom, filledDefaults, renamedToken];
