import type { Guest } from '../../../pve/guest.ts';
import type { Release } from '../../../providers/releases.ts';
import { partOf } from '../../../providers/telmate/guest.ts';
import type { Part } from '../../../providers/telmate/part.ts';
import { isZero, textIn } from '../../../providers/telmate/values.ts';
import { childOf, hasMark } from '../../../terraform/marks.ts';
import { valueAt } from '../../../util/attribute-path.ts';
import type { Json, JsonObject } from '../../../util/json.ts';
import type { ProviderChange, ResourceConfig } from '../../change.ts';
import type { ConfiguredResource } from '../../config-contract.ts';
import { isFilledIn, isReadOnly } from './computed.ts';
import { fillMarked, hasUnknownLayout, memoized, pick, readPart, UNKNOWN } from './values.ts';

/** The whole guest that a plan or a resource block asks for. It lets one check serve both linters. */
export class Request {
  private readonly guests = new Map<Part, Guest | undefined>();

  constructor(
    readonly type: string,
    readonly release: Release,
    /** A top-level attribute, with `UNKNOWN` for what cannot be told. */
    readonly value: (name: string) => Json | undefined,
  ) {}

  /** Whether an attribute has a value, known or not. */
  sets(name: string): boolean {
    return !isZero(this.value(name));
  }

  /** A string that is set and known. */
  text(name: string): string | undefined {
    const value = this.value(name);
    return value === UNKNOWN ? undefined : textIn(value);
  }

  get isClone(): boolean {
    return this.sets('clone') || this.sets('clone_id');
  }

  /** The part of the guest that an attribute belongs to, unless it is not known which devices that has. */
  guest(attribute: string): Guest | undefined {
    const part = partOf(this.type, attribute);
    if (part && !this.guests.has(part)) {
      const values = pick(part, this.release, this.value);
      this.guests.set(
        part,
        hasUnknownLayout(values) ? undefined : readPart(this.type, this.release, part, values, 'after'),
      );
    }
    return part && this.guests.get(part);
  }
}

function configuredValue(config: Pick<ResourceConfig, 'values' | 'unknown'>, name: string): Json | undefined {
  const marks = childOf(config.unknown, name);
  return hasMark(marks) ? fillMarked(config.values[name], marks, [name], () => UNKNOWN) : config.values[name];
}

function isIgnored({ ignoreChanges }: ResourceConfig, name: string): boolean {
  return ignoreChanges.some((path) => path.length === 0 || path[0] === name);
}

/** A value of the plan's `after`. What the provider fills in is taken from `computed`, or else counts as unset. */
export function plannedValue(change: ProviderChange, name: string, computed?: JsonObject): Json | undefined {
  const { type, release, action, after } = change;
  const marks = childOf(change.resource.afterUnknown, name);
  const hasUnknown = action === 'create' ? hasMark(marks) : change.linesAt(name).some((line) => line.unknown);
  if (!hasUnknown) return after[name];
  return fillMarked(after[name], marks, [name], (path) => {
    const isComputed = action === 'update' ? isReadOnly(path) : isFilledIn(type, release, path);
    return isComputed ? valueAt(computed, path) : UNKNOWN;
  });
}

/** What the HCL says of an attribute that plan text leaves out, if the HCL has a say in it. */
export function hiddenValue({ config }: ProviderChange, name: string): Json | undefined {
  return config && !isIgnored(config, name) ? configuredValue(config, name) : undefined;
}

const DEVICE_BLOCKS = ['disk', 'disks', 'mountpoint', 'network', 'rootfs'];

export const requestOf = memoized((change: ProviderChange): Request => {
  const { type, release, resource, config } = change;
  const { hidden } = resource;
  if (!hidden || (change.action === 'create' && !resource.forgetsOld))
    return new Request(type, release, (name) => plannedValue(change, name));
  const hidesBlocks = (name: string): boolean =>
    [...hidden.blocksOf, ...hidden.attributesOf].some((path) => path[0] === name) ||
    hidden.blocksOf.some((path) => path.length === 0);
  return new Request(type, release, (name) => {
    if (!DEVICE_BLOCKS.includes(name))
      return name in change.after ? plannedValue(change, name) : hiddenValue(change, name);
    if (!hidesBlocks(name)) return plannedValue(change, name);
    return config && !isIgnored(config, name) ? configuredValue(config, name) : UNKNOWN;
  });
});

/** The value before the change. Plan text hides only what stays the same. */
export function valueBefore(change: ProviderChange, name: string): Json | undefined {
  return change.resource.hidden && !(name in change.before) ? hiddenValue(change, name) : change.before[name];
}

export const requestOfBlock = memoized((resource: ConfiguredResource): Request => {
  return new Request(resource.type, resource.release, (name) => configuredValue(resource, name));
});
