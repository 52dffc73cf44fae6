// The kind of each option in options.ts. A new option there needs its line here.
import { FLAG, LISTENER, required, SIGNAL, SOME_TEXTS, TEXT, TEXTS } from './check-options.ts';

export const ABORTABLE = { signal: SIGNAL };
const COMMON = { ...ABORTABLE, onWarning: LISTENER, var: TEXTS, varFile: TEXTS };
const GUEST_FACTS = { guestConfigs: TEXT, fromApi: FLAG };

const LINT = {
  ...COMMON,
  provider: TEXTS,
  config: TEXT,
};

export const LINT_PLAN = {
  ...LINT,
  ...GUEST_FACTS,
  plans: required(SOME_TEXTS),
  configDir: TEXT,
  allow: TEXTS,
};

export const LINT_CONFIG = { ...LINT, paths: SOME_TEXTS, fix: FLAG, trustUnits: FLAG };

export const DIAGNOSE = { ...COMMON, log: required(TEXT), configDir: TEXT, provider: TEXTS };

const WRITING = { ...COMMON, ...GUEST_FACTS, write: FLAG, showState: FLAG, onDiff: LISTENER };
const VERIFYING = { verify: FLAG, onProgress: LISTENER };

const MIGRATION = {
  ...WRITING,
  to: required(TEXT),
  template: TEXTS,
  shortNames: FLAG,
  only: SOME_TEXTS,
};

export const MIGRATE_STATE = { ...MIGRATION, state: TEXT, configDir: TEXT, out: TEXT };

export const MIGRATE_CONFIG = { ...MIGRATION, dirs: SOME_TEXTS, module: TEXTS };

export const UPGRADE = { ...MIGRATE_CONFIG, ...VERIFYING };

export const FIX = { ...WRITING, ...VERIFYING, dirs: SOME_TEXTS, drift: FLAG };

export const RESTORE = { ...ABORTABLE, dirs: SOME_TEXTS };

export const EXPLAIN = { ...ABORTABLE, rule: required(TEXT) };
