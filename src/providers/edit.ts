import type { Changes } from '../pve/calls.ts';
import type { Entry } from '../pve/config.ts';
import { isDriveKey } from '../pve/entry-text.ts';
import type { GuestFacts } from '../pve/facts.ts';
import type { Guest } from '../pve/guest.ts';
import type { HotplugDevice } from '../pve/hotplug.ts';
import { canonicalSetting } from '../pve/settings.ts';
import type { Line } from '../terraform/changed-line.ts';
import { fillMarked, hasMark, UNKNOWN_TEXT } from '../terraform/marks.ts';
import { type AttributePath, childOf, dottedPath, isWithin, valueAt } from '../util/attribute-path.ts';
import type { Json, JsonObject } from '../util/json.ts';
import { Fields, type Part } from './fields.ts';
import type { PlannedChange, Provider, Sides, UpdateInput } from './provider.ts';
import type { Release } from './releases.ts';

/** Whether the block that holds a line is there on one side only. */
export function isInWholeBlock({ before, after }: Sides, { path }: Line): boolean {
  if (path.length < 2) return false;
  const block = typeof path.at(-1) === 'number' ? path : path.slice(0, -1);
  return valueAt(before, block) === undefined || valueAt(after, block) === undefined;
}

/** Whether the plan shows both values of the line in full. */
export const isExact = (line: Line): boolean => !line.unknown && !line.inexact;

/** A value of the plan's `after`. What the provider works out is taken from `before`, and all else that is unknown is `UNKNOWN_TEXT`. */
export function plannedValue(change: PlannedChange, fields: Fields, name: string): Json | undefined {
  const { action, after, before, resource } = change;
  const marks = childOf(resource.afterUnknown, name);
  if (!hasMark(marks)) return after[name];
  return fillMarked(after[name], marks, [name], (path) => {
    const { role, computed } = fields.at(dottedPath(path)) ?? {};
    const old = valueAt(before, path);
    return role === 'read-only' || (computed && (action !== 'update' || old === undefined)) ? old : UNKNOWN_TEXT;
  });
}

/** A planned change to one guest, as the provider's Update sees it. */
export class Edit implements Sides {
  readonly kind: Guest['kind'];
  readonly release: Release;
  readonly fields: Fields;
  readonly before: JsonObject;
  readonly after: JsonObject;
  readonly importing: boolean;
  /** Plan text leaves unchanged values out, so one that is missing need not be unset. */
  readonly hidesValues: boolean;
  /** The attributes of `after` that are known in full. From plan text, `after` may lack unchanged blocks. */
  readonly whole: JsonObject;
  /** The lines that the plugin SDK sees. To it null is 0, false or "", unless a block comes or goes with it. */
  readonly lines: readonly Line[];
  /** The top-level attributes of those lines. */
  readonly attributes: string[] = [];
  readonly facts: GuestFacts | undefined;

  constructor(
    private readonly change: PlannedChange,
    private readonly provider: Provider,
  ) {
    const { type, release, resource, lines } = change;
    this.fields = provider.fields(type, release);
    this.kind = this.fields.kind;
    this.release = release;
    this.facts = change.facts;
    this.importing = resource.importing ?? false;
    this.hidesValues = resource.hidden !== undefined;
    this.lines = lines.filter((line) => !isExact(line) || line.before || line.after || isInWholeBlock(change, line));
    let { after } = change;
    for (const { path, unknown } of this.lines) {
      const name = String(path[0]);
      if (!this.attributes.includes(name)) this.attributes.push(name);
      if (!unknown || this.fields.partsOf(name).length === 0 || after[name] !== change.after[name]) continue;
      if (after === change.after) after = { ...after };
      after[name] = plannedValue(change, this.fields, name);
    }
    const shown = { before: change.before, after };
    ({
      before: this.before,
      after: this.after,
      whole: this.whole,
    } = this.hidesValues ? provider.reveal(change, shown) : { ...shown, whole: after });
  }

  get vmid(): number | undefined {
    return this.provider.vmidOf(this.change.before);
  }

  /** The SDK's `HasChange`. */
  changes(name: string, ...inner: AttributePath): boolean {
    if (!this.attributes.includes(name)) return false;
    const path = [name, ...inner];
    return inner.length === 0 || this.lines.some((line) => isWithin(line.path, path));
  }

  /** Whether a new value at, under or around the path is unknown until apply, or is not shown. */
  isUncertain(...path: AttributePath): boolean {
    return this.lines.some(
      (line) => !isExact(line) && line.path.length > 0 && (isWithin(line.path, path) || isWithin(path, line.path)),
    );
  }

  /** The top-level attributes for which the provider asks for a restart, by its own list. */
  listedRestarts(canHotplug: (device: HotplugDevice) => boolean): string[] {
    const causes: string[] = [];
    for (const line of this.lines) {
      const name = String(line.path[0]);
      if (causes.includes(name)) continue;
      const dotted = dottedPath(line.path);
      const ofPart = this.fields.partsOf(name)[0]?.restarts;
      const restarts =
        ofPart !== undefined && isInWholeBlock(this, line)
          ? ofPart
          : (this.fields.at(dotted) ?? this.fields.firstIn(dotted))?.restarts;
      if (typeof restarts === 'string' ? !canHotplug(restarts) : restarts) causes.push(name);
    }
    return causes;
  }
}

/** A request for the keys that `isSent` picks, each as its part says. Drives are left to the provider. */
export function changesFor(
  { edit: { fields }, current, asked, parts }: UpdateInput,
  isSent: (part: Part) => boolean = () => true,
): Changes {
  const changes: Changes = { set: new Map(), delete: [] };
  const send = (key: string, entry: Entry | undefined): void => {
    const part = fields.partWithKey(key);
    if (!part || !parts.has(part) || isDriveKey(key) || key === 'status' || part.sent === 'never' || !isSent(part))
      return;
    const { sent = 'always', zero = '' } = part;
    const meaningOf = (text: Entry | undefined): string =>
      canonicalSetting(fields.kind, key, text as string | undefined);
    if (sent === 'if-changed' && meaningOf(entry || zero) === meaningOf(current.entries.get(key))) return;
    if (entry) changes.set.set(key, entry);
    else if (sent === 'or-delete') changes.delete.push(key);
    else if (sent !== 'unless-empty' && entry === '') changes.set.set(key, zero);
  };
  for (const [key, entry] of asked.entries) send(key, entry);
  for (const key of current.entries.keys()) {
    if (!asked.entries.has(key) && typeof fields.partWithKey(key)?.keys === 'object') send(key, undefined);
  }
  return changes;
}
