import type { ProviderName } from '../providers/releases.ts';
import { bpgRules } from './bpg/index.ts';
import { bpgProvider } from './bpg/provider.ts';
import { coreRules } from './core/index.ts';
import type { Provider } from './provider.ts';
import { pulumiRules } from './pulumi/index.ts';
import type { Rule } from './rule.ts';
import { telmateRules } from './telmate/index.ts';
import { telmateProvider } from './telmate/provider.ts';

export const RULES: readonly Rule[] = [...coreRules, ...telmateRules, ...bpgRules, ...pulumiRules];

export const PROVIDERS: Partial<Record<ProviderName, Provider>> = {
  telmate: telmateProvider,
  bpg: bpgProvider,
};
