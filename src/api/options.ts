// Options are the command's flags in camel case, and a few listeners. All that a listener gets is masked.

export const CONFIG_FILE = '.tfpx.jsonc';

export interface Abortable {
  /** Stops the call. It rejects with the signal's reason, once its processes have ended and any write is undone. */
  signal?: AbortSignal;
}

export interface Listeners extends Abortable {
  /** A line that the command prints on stderr. */
  onWarning?: (message: string) => void;
}

export interface VariableOptions {
  /** Each is `NAME=VALUE`. */
  var?: string[];
  varFile?: string[];
}

export interface GuestFactsOptions {
  guestConfigs?: string;
  fromApi?: boolean;
}

export interface ConfigOptions extends Listeners {
  /** By default, the nearest `CONFIG_FILE`. */
  config?: string;
  /** With `false`, the plugins that the config file names are not run. */
  plugins?: boolean;
}

export interface LintOptions extends ConfigOptions, VariableOptions {
  provider?: string[];
  /** A file of the noise that is accepted. */
  baseline?: string;
  /** Writes the noise of this run to `baseline`. */
  updateBaseline?: boolean;
  /** Gets the file at which a report format places the findings that have no file. */
  onAnchor?: (file: string) => void;
}

export interface LintPlanOptions extends LintOptions, GuestFactsOptions {
  plans?: string[];
  configDir?: string;
  allow?: string[];
  /** The plan that was applied last, or one for each of `plans`. */
  previous?: string | string[];
}

/** What `testRule` runs a rule on: one of `change`, `plan` and `hcl`. */
export interface RuleCase extends Abortable {
  change?: {
    type: string;
    /** By default, `test`. */
    name?: string;
    /** By default, `create`, `update` or `delete`, by the sides that are given. */
    action?: 'create' | 'update' | 'replace' | 'delete' | 'forget' | 'no-op';
    before?: object;
    after?: object;
    /** Mirrors `after`, with `true` where a value is not known until apply. */
    unknown?: object;
  };
  /** A file with a plan in any form. */
  plan?: string;
  /** The text of a `main.tf`. */
  hcl?: string;
  /** The Proxmox provider's release, as `SOURCE@VERSION`. */
  provider?: string;
}

export interface LintConfigOptions extends LintOptions {
  paths?: string[];
  fix?: boolean;
  trustUnits?: boolean;
}

export interface DiagnoseOptions extends Listeners, VariableOptions {
  /** A file. By default, stdin. */
  log?: string;
  configDir?: string;
  provider?: string[];
}

export interface MigrationOptions extends Listeners, VariableOptions, GuestFactsOptions {
  /** The target. Give this or `recipe`. */
  to?: string;
  /** The file of your own migration, for any provider. */
  recipe?: string;
  write?: boolean;
  template?: string[];
  shortNames?: boolean;
  only?: string[];
  /** Adds the changed values of each object in state to a preview's diff. */
  showState?: boolean;
  /** Gets the lines of a preview's diff. */
  onDiff?: (lines: string[]) => void;
}

export interface RootModuleOptions {
  dirs?: string[];
}

export type RestoreOptions = RootModuleOptions & Abortable;

export interface CheckoutOptions {
  /** Each is `SOURCE=DIR`: a checkout of a git or registry module. */
  module?: string[];
}

export interface UpgradeOptions extends MigrationOptions, RootModuleOptions, CheckoutOptions {
  verify?: boolean;
  /** Gets each step of the verification plan, and `undefined` after the last. */
  onProgress?: (step: string | undefined) => void;
}

export interface MigrateStateOptions extends MigrationOptions {
  state?: string;
  configDir?: string;
  out?: string;
}

export type MigrateConfigOptions = MigrationOptions & RootModuleOptions & CheckoutOptions;

export interface FixOptions extends Omit<
  UpgradeOptions,
  'to' | 'recipe' | 'template' | 'shortNames' | 'only' | 'module'
> {
  /** Also takes into the HCL what was changed in Proxmox. */
  drift?: boolean;
}

export interface AdoptOptions extends Omit<FixOptions, 'dirs' | 'drift' | 'showState'> {
  /** The ids of the guests. Without them, `all`, `pool`, `node` and `tag` select some. */
  vmids?: (number | string)[];
  all?: boolean;
  pool?: string[];
  node?: string[];
  tag?: string[];
  /** The root module. It may be empty, or not exist yet. */
  dir?: string;
  /** Needed only where `dir` locks no provider. */
  to?: string;
}

export type AnyMigrationOptions = Omit<UpgradeOptions & MigrateStateOptions, 'to'>;
