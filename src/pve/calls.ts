import type { Entry } from './config.ts';

/** Why an apply fails. */
export interface Refusal {
  reason: PveReason | ProviderReason;
  /** PVE's keys, or for a provider's own refusal the attributes that cause it. */
  keys: string[];
}

type PveReason =
  | 'balloon-above-memory'
  | 'boot-order'
  | 'empty-request'
  | 'format-mismatch'
  | 'invalid-value'
  | 'media-type'
  | 'missing-volume'
  | 'not-running'
  | 'protected'
  | 'second-cloud-init'
  | 'set-and-delete'
  | 'shrink'
  | 'unplug'
  | 'wrong-node';

type ProviderReason =
  'boot-disk-removed' | 'crash' | 'disk-removed' | 'foreign-volume' | 'restart-forbidden' | 'template-undone';

/** One request for a guest's configuration. Node, pool and HA are set like its keys. */
export interface Changes {
  set: Map<string, Entry>;
  delete: string[];
}

type Action =
  | ({ call: 'configure' } & Changes)
  | { call: 'resize'; slot: string; bytes: number }
  | { call: 'move'; slot: string; storage: string | undefined; format?: string }
  | { call: 'start' }
  /** `warn` leaves a restart to the user. `causes` are attributes; the keys that are pending count too. */
  | { call: 'stop' | 'reboot' | 'warn'; causes: string[] }
  | ({ call: 'fail' } & Refusal);

/** One step of a provider's update. */
export type Call = Action & {
  /** It is taken only if the guest is found in this state. */
  when?: 'running' | 'stopped' | 'pending';
  /** The provider goes on if PVE refuses it. */
  dropsError?: boolean;
};

export const configure = (set: Iterable<[string, Entry]>, deletes: string[] = []): Call => ({
  call: 'configure',
  set: new Map(set),
  delete: deletes,
});
