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

export interface LintOptions extends Listeners, VariableOptions {
  provider?: string[];
  /** By default, the nearest `CONFIG_FILE`. */
  config?: string;
  /** Gets the file at which a report format places the findings that have no file. */
  onAnchor?: (file: string) => void;
}

export interface LintPlanOptions extends LintOptions, GuestFactsOptions {
  plans?: string[];
  configDir?: string;
  allow?: string[];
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
  to: string;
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

export interface FixOptions extends Omit<UpgradeOptions, 'to' | 'template' | 'shortNames' | 'only' | 'module'> {
  /** Also takes into the HCL what was changed in Proxmox. */
  drift?: boolean;
}

export type AnyMigrationOptions = Omit<UpgradeOptions & MigrateStateOptions, 'to'>;
