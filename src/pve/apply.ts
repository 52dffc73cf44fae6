import type { Call, Changes, Refusal } from './calls.ts';
import { driveAt, drivesIn, isDrive, textAt, type Entry, type GuestConfig } from './config.ts';
import { holdsData } from './devices.ts';
import { compareDevices } from './diff.ts';
import { parseEntry } from './entry-text.ts';
import type { GuestFacts } from './facts.ts';
import type { Drive, Nic } from './guest.ts';
import { hotplugFailure, keepsVolume, waitsForRestart, type RunningVm } from './hotplug.ts';
import { needsRoot, refusalOfDrive, refusalOfRequest } from './refusals.ts';
import { bootOrderIn, canonicalSetting } from './settings.ts';

/** A guest that is about to be updated. */
export interface Starting {
  /** With pending changes counted as made. */
  config: GuestConfig;
  /** PVE's own account. Without it, `config` is what a plan implies: it may lack keys, and its spellings are guesses. */
  facts?: GuestFacts;
}

export interface Outcome {
  /** With pending changes counted as made. */
  config: GuestConfig;
  /** The drives whose volumes are detached or deleted, at once or at the next restart. */
  lost: Drive[];
  /** What ends the apply. */
  refusal?: Refusal;
  /** What PVE refuses, and the provider does not report. */
  dropped: Refusal[];
  /** Set if a running guest is stopped or rebooted: the attributes and keys that call for it. */
  restart?: string[];
  /** The same, for a restart that the provider leaves to the user. */
  withheld?: string[];
  /** The keys that this update leaves waiting for a restart, or that waited until it made one. */
  held: string[];
  /** The keys whose pending change it takes back, so that the guest keeps what it runs with. */
  reverted: string[];
  /** The keys that it is sent and takes from root@pam alone, even if they stay as they are. */
  rootOnly: string[];
}

/** PVE pins a Windows VM that names no machine version from this release, whenever it is sent an OS type. */
const PINS_MACHINE = { major: 8, minor: 4 };

/** PVE's side of an update: hotplug, pending changes, volumes that leave their slots, and refusals. */
class Cluster {
  readonly outcome: Outcome;
  private readonly config: GuestConfig;
  private readonly facts: GuestFacts | undefined;
  /** What the guest runs with, for each key that has a pending change. */
  private readonly live = new Map<string, Entry | undefined>();
  private readonly statusFound: string;
  private isRunning: boolean;

  constructor(
    { config, facts }: Starting,
    private readonly overrulesRefusals: boolean,
  ) {
    this.config = { ...config, entries: new Map(config.entries) };
    this.facts = facts;
    this.outcome = { config: this.config, lost: [], dropped: [], held: [], reverted: [], rootOnly: [] };
    this.statusFound = textAt(config, 'status') ?? '';
    this.isRunning = this.statusFound !== 'stopped';
    for (const key in facts?.live) {
      const text = facts.live[key];
      this.live.set(key, text === undefined ? text : parseEntry(config.kind, key, text));
    }
  }

  run(calls: readonly Call[]): void {
    for (const call of calls) {
      if (call.when && !this.isFound(call.when)) continue;
      const refusal = this.take(call);
      if (refusal && call.dropsError) this.outcome.dropped.push(refusal);
      else if (refusal && !this.overrulesRefusals) return void (this.outcome.refusal = refusal);
    }
  }

  private isFound(state: NonNullable<Call['when']>): boolean {
    return state === 'pending' ? this.isRunning && this.live.size > 0 : this.isRunning === (state === 'running');
  }

  private take(call: Call): Refusal | undefined {
    switch (call.call) {
      case 'configure':
        return this.configure(call);
      case 'resize':
      case 'move':
        return this.alterVolume(call);
      case 'fail':
        return { reason: call.reason, keys: call.when === 'pending' ? this.causes(call.keys) : call.keys };
      case 'warn':
        return void (this.outcome.withheld = this.causes(call.causes));
      default:
        return this.power(call);
    }
  }

  private causes(attributes: string[]): string[] {
    return [...new Set([...attributes, ...this.live.keys()])];
  }

  private power(call: Call & { call: 'start' | 'stop' | 'reboot' | 'warn' }): Refusal | undefined {
    if (call.call === 'reboot' && !this.isRunning) return { reason: 'not-running', keys: [] };
    if (call.call !== 'start' && this.isRunning) this.outcome.restart ??= this.causes(call.causes);
    this.live.clear();
    this.isRunning = call.call !== 'stop';
    const isAsFound = this.isRunning === (this.statusFound !== 'stopped');
    this.config.entries.set('status', isAsFound ? this.statusFound : this.isRunning ? 'running' : 'stopped');
    return undefined;
  }

  private alterVolume(call: Call & { call: 'resize' | 'move' }): Refusal | undefined {
    const drive = driveAt(this.config, call.slot);
    if (!drive) return undefined;
    if (call.call === 'resize' && call.bytes < (drive.bytes ?? 0)) return { reason: 'shrink', keys: [call.slot] };
    const change =
      call.call === 'resize'
        ? { bytes: call.bytes }
        : { storage: call.storage, format: call.format ?? drive.format, volume: undefined };
    this.config.entries.set(call.slot, { ...drive, ...change });
    return undefined;
  }

  private configure(changes: Changes): Refusal | undefined {
    const refusal = refusalOfRequest(this.config, changes);
    if (refusal && !this.overrulesRefusals) return refusal;

    const { set, delete: deletes } = changes;
    for (const [key, entry] of set) if (needsRoot(key, entry)) this.outcome.rootOnly.push(key);
    const old = new Map(this.config.entries);
    const order = bootOrderIn(textAt(this.config, 'boot'));
    const written = new Set(deletes.filter((key) => this.config.entries.delete(key)));
    const write = (key: string, entry: Entry | undefined): void => {
      if (entry === undefined) this.config.entries.delete(key);
      else this.config.entries.set(key, entry);
      written.add(key);
    };
    // PVE saves a request key by key, deletions first, and takes nothing back.
    const halfway = this.stage(changes, write);
    const added = drivesIn({ entries: set }).filter(({ kind, slot }) => kind === 'cdrom' && !order.includes(slot));
    const devices = [...order.filter((device) => !deletes.includes(device)), ...added.map(({ slot }) => slot)];
    if (order.length > 0 && devices.join() !== order.join() && (halfway || !set.has('boot')))
      write('boot', devices.length > 0 ? `order=${devices.join(';')}` : '');

    const failure = this.settle(written, old);
    return halfway ?? failure;
  }

  private stage({ set, delete: deletes }: Changes, write: (key: string, entry?: Entry) => void): Refusal | undefined {
    const { config, facts, overrulesRefusals } = this;
    const order = bootOrderIn(textAt({ entries: set }, 'boot'));
    const lacks = (key: string): boolean => facts !== undefined && !config.entries.has(key);
    const missing = order.filter((key) => !set.has(key) && (deletes.includes(key) || lacks(key)));
    if (missing.length > 0 && !overrulesRefusals) return { reason: 'boot-order', keys: missing };

    for (const [key, entry] of set) {
      const refusal = isDrive(entry) ? refusalOfDrive(config, entry, this.volumes()) : undefined;
      if (refusal && !overrulesRefusals) return refusal;
      write(key, isDrive(entry) ? this.attached(entry) : entry);
    }
    if (order.length > 0 && textAt(config, 'bootdisk') && !set.has('bootdisk')) write('bootdisk');
    const board = { '': 'i440fx', pc: 'i440fx', q35: 'q35' }[textAt(config, 'machine')?.trim() ?? ''];
    if (board && textAt({ entries: set }, 'ostype')?.startsWith('w') && !set.has('machine') && pinsMachine(facts))
      write('machine', `pc-${board}-(newest)`);
    return undefined;
  }

  private volumes(): string[] | undefined {
    return this.facts && Object.values(this.facts.entries).map((text) => text.split(',', 1)[0] ?? '');
  }

  /** The size and storage of a volume that exists are its own, whatever the request says. */
  private attached(drive: Drive): Drive {
    if (drive.isNew || !holdsData(drive)) return drive;
    const source = drive.volume
      ? [...drivesIn(this.config), ...this.outcome.lost].find(({ volume }) => volume === drive.volume)
      : driveAt(this.config, drive.slot);
    if (source?.kind !== drive.kind) return drive;
    const { storage, volume, bytes, isNew } = source;
    return { ...drive, storage, volume, bytes, isNew, format: drive.format ?? source.format };
  }

  private isSame(key: string, one: Entry | undefined, other: Entry | undefined): boolean {
    if (typeof one === 'object' || typeof other === 'object') {
      const [old, next] = [one, other] as (Drive | Nic | undefined)[];
      const spellsAlike = !isDrive(old) || !isDrive(next) || old.spelledOut === next.spelledOut;
      return spellsAlike && !compareDevices(key, old, next)?.fields.length && !old === !next;
    }
    // `qm config` prints no blanks.
    if ((one ?? '').trim() === (other ?? '').trim()) return true;
    return !this.facts && canonicalSetting('vm', key, one) === canonicalSetting('vm', key, other);
  }

  /** Applies what a running guest can take, and holds the rest back. */
  private settle(keys: Iterable<string>, old: ReadonlyMap<string, Entry>): Refusal | undefined {
    const live = new Map(this.live);
    const liveAt = (key: string): Entry | undefined => (live.has(key) ? live.get(key) : old.get(key));
    const vm: RunningVm = (key) => liveAt(key) as string | undefined;
    let failure: Refusal | undefined;
    for (const key of keys) {
      const [was, now, next] = [old.get(key), liveAt(key), this.config.entries.get(key)];
      if (
        isDrive(was) &&
        holdsData(was) &&
        !keepsVolume(was, driveAt(this.config, key)) &&
        !(was.isNew && isDrive(next) && next.isNew)
      )
        this.outcome.lost.push(was);
      this.live.delete(key);
      if (!this.isRunning || this.config.kind !== 'vm') continue;
      if (this.isSame(key, now, next)) {
        if (live.has(key)) this.outcome.reverted.push(key);
        continue;
      }
      const problem = isDrive(now) ? hotplugFailure(vm, now, driveAt(this.config, key)) : undefined;
      failure ??= problem;
      if (!problem && !waitsForRestart(vm, key, now, next)) continue;
      this.live.set(key, now);
      if (!live.has(key)) this.outcome.held.push(key);
    }
    return failure;
  }
}

function pinsMachine({ pveMajor = 0, pveMinor = 0 }: Partial<GuestFacts> = {}): boolean {
  return pveMajor > PINS_MACHINE.major || (pveMajor === PINS_MACHINE.major && pveMinor >= PINS_MACHINE.minor);
}

/** What a provider's calls do to a guest. With `overrulesRefusals`, what they would do if nothing stopped them. */
export function apply(guest: Starting, calls: readonly Call[], overrulesRefusals = false): Outcome {
  const cluster = new Cluster(guest, overrulesRefusals);
  cluster.run(calls);
  const { outcome } = cluster;
  if (outcome.lost.length > 0) {
    const attached = drivesIn(outcome.config).flatMap(({ volume, isNew }) => (isNew ? [] : (volume ?? [])));
    outcome.lost = outcome.lost.filter(({ volume }) => !volume || !attached.includes(volume));
  }
  return outcome;
}
