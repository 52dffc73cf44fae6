// The kind of each option in options.ts. A new option there needs its line here.
import {
  FLAG,
  LISTENER,
  OBJECT,
  required,
  SIGNAL,
  SOME_IDS,
  SOME_TEXTS,
  TEXT,
  TEXT_OR_TEXTS,
  TEXTS,
} from './check-options.ts';

const ABORTABLE = { signal: SIGNAL };
const COMMON = { ...ABORTABLE, onWarning: LISTENER, var: TEXTS, varFile: TEXTS };
const GUEST_FACTS = { guestConfigs: TEXT, fromApi: FLAG };

export const CONFIG = { ...ABORTABLE, onWarning: LISTENER, config: TEXT, plugins: FLAG };

const LINT = {
  ...COMMON,
  ...CONFIG,
  provider: TEXTS,
  baseline: TEXT,
  updateBaseline: FLAG,
};

export const LINT_PLAN = {
  ...LINT,
  ...GUEST_FACTS,
  plans: required(SOME_TEXTS),
  configDir: TEXT,
  allow: TEXTS,
  previous: TEXT_OR_TEXTS,
};

export const LINT_CONFIG = { ...LINT, paths: SOME_TEXTS, fix: FLAG, trustUnits: FLAG };

export const DIAGNOSE = { ...COMMON, log: required(TEXT), configDir: TEXT, provider: TEXTS };

const WRITING = { ...COMMON, ...GUEST_FACTS, write: FLAG, showState: FLAG, onDiff: LISTENER };
const VERIFYING = { verify: FLAG, onProgress: LISTENER };

const MIGRATION = {
  ...WRITING,
  to: TEXT,
  recipe: TEXT,
  template: TEXTS,
  shortNames: FLAG,
  only: SOME_TEXTS,
};

export const MIGRATE_STATE = { ...MIGRATION, state: TEXT, configDir: TEXT, out: TEXT };

export const MIGRATE_CONFIG = { ...MIGRATION, dirs: SOME_TEXTS, module: TEXTS };

export const UPGRADE = { ...MIGRATE_CONFIG, ...VERIFYING };

export const FIX = { ...WRITING, ...VERIFYING, dirs: SOME_TEXTS, drift: FLAG };

export const ADOPT = {
  ...{ ...COMMON, ...GUEST_FACTS, ...VERIFYING, write: FLAG, onDiff: LISTENER },
  ...{ vmids: SOME_IDS, all: FLAG, pool: SOME_TEXTS, node: SOME_TEXTS, tag: SOME_TEXTS, dir: TEXT, to: TEXT },
};

export const RESTORE = { ...ABORTABLE, dirs: SOME_TEXTS };

export const EXPLAIN = { ...CONFIG, rule: required(TEXT) };

export const TEST_RULE = { ...ABORTABLE, change: OBJECT, plan: TEXT, hcl: TEXT, provider: TEXT };
