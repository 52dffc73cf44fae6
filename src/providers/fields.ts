import { UNKNOWN_TEXT } from '../terraform/marks.ts';
import { emptyConfig, type ConfigLookup, type Entry, type GuestConfig, type ReadonlyConfig } from '../pve/config.ts';
import type { Guest, Options } from '../pve/guest.ts';
import type { HotplugDevice } from '../pve/hotplug.ts';
import { textOf } from '../pve/options.ts';
import { valueAt, type AttributePath } from '../util/attribute-path.ts';
import { groupBy } from '../util/group.ts';
import { isJsonObject, isZero, stringsIn, type Json, type JsonObject } from '../util/json.ts';
import { oncePer, oncePerValue, remembered } from '../util/memo.ts';

/** How a value is spelled on the other side. Where a direction is missing, the schema's type decides. */
export interface Codec {
  /** '' stands for none. */
  toPve?: (value: Json | undefined) => string;
  fromPve?: (text: string) => Json;
}

/**
 * What an update does with a key. An empty value is sent as it is (`always`), deletes the key (`or-delete`), or is left
 * out (`unless-empty`), so that PVE keeps what it has. `if-changed` is `always`, except for what PVE has already.
 */
export type Sent = 'always' | 'if-changed' | 'or-delete' | 'unless-empty' | 'never';

/** All that one release does with one attribute. */
export interface Field<Behaviour extends string = string> {
  /** PVE's key. The attributes of a drive, a NIC or a numbered device have none: their part knows it. */
  key?: string;
  /** The option within the key, or the property of a drive or NIC. */
  option?: string;
  /** The provider leaves out the option's name, as in `cpu: host`. */
  bare?: boolean;
  codec?: Codec;
  /** Later names, oldest first, by the behaviour that brought each. */
  renamed?: Partial<Record<Behaviour, string>>;
  /** What a plan has where the HCL leaves it out. Only the release's newest name for it has one. */
  default?: Json;
  /** What a refresh stores where PVE has nothing. Without it, PVE's default, or else `default`. */
  absent?: Json;
  /** Where PVE has nothing, a refresh leaves it alone. */
  kept?: boolean;
  /** Whether the provider plans no change between what HCL says and what it stores. Neither is null. */
  same?: (declared: Json, stored: Json) => boolean;
  /** By default, `always`. */
  sent?: Sent;
  /** What is sent in place of an empty value. */
  zero?: string;
  /** A change makes the provider restart the guest, whatever PVE says: always, or unless this device is hot-plugged. */
  restarts?: boolean | HotplugDevice;
  /**
   * For an attribute that is no part of the guest's configuration. It steers the `provider`, is `read-only`, counts only
   * on `create`, makes an update take an `action`, or is `outside` the model, so that any change to it is real.
   */
  role?: 'provider' | 'read-only' | 'create' | 'action' | 'outside';
  /** The provider works it out for a new guest or device, if the HCL leaves it out. */
  computed?: boolean;
  /** It decides which devices there are, and not only what they are like. */
  identifies?: boolean;
  /** A refresh leaves it alone, so state may not say what PVE has. */
  unread?: boolean;
}

/**
 * By the oldest path, dotted and without indexes. `*` stands for one name, and `{a,b}` for either.
 * New HCL is written in the order of the table.
 */
export type FieldTable<Behaviour extends string = string> = Record<string, Field<Behaviour>>;

/** `stored` values are a refresh's. `planned` ones are read as an update reads them. */
export type ValuesFrom = 'stored' | 'planned';

/** Top-level attributes that describe some of PVE's keys between them. A part can be read alone. */
export interface Part extends Pick<Field, 'sent' | 'zero' | 'restarts' | 'unread'> {
  attributes: readonly string[];
  keys: string | RegExp;
  read(values: JsonObject, config: GuestConfig, from: ValuesFrom): void;
}

/** A field with its names, oldest first. */
export interface NamedField extends Field {
  names: string[];
  /** Where each name's value is. */
  paths: AttributePath[];
}

/** With every property in one order, all fields have one layout in V8, and are many times quicker to read. */
const BLANK_FIELD: Record<keyof Field, undefined> = {
  ...{ key: undefined, option: undefined, bare: undefined, codec: undefined, renamed: undefined, default: undefined },
  ...{ absent: undefined, kept: undefined, same: undefined, sent: undefined, zero: undefined, restarts: undefined },
  ...{ role: undefined, computed: undefined, identifies: undefined, unread: undefined },
};

/** The entries of a block's table, for the table around it. Each gets what is in `shared`. */
export function within<Behaviour extends string>(
  block: string,
  table: FieldTable<Behaviour>,
  shared: Field<Behaviour> = {},
): FieldTable<Behaviour> {
  const entries = Object.entries(table).map(([name, field]): [string, Field<Behaviour>] => {
    const later = Object.entries<string | undefined>(field.renamed ?? {}).map(([by, to]) => [by, `${block}.${to}`]);
    return [`${block}.${name}`, { ...shared, ...field, renamed: Object.fromEntries(later) as Field['renamed'] }];
  });
  return Object.fromEntries(entries);
}

/** Attributes that have the names of their options. */
export function sameOptions(names: string, shared: Field<never> = {}): FieldTable<never> {
  return withOptions(Object.fromEntries(names.split(' ').map((name) => [name, name])), shared);
}

/** Attributes with PVE's name for each one's option. */
export function withOptions(options: Record<string, string>, shared: Field<never> = {}): FieldTable<never> {
  return Object.fromEntries(Object.entries(options).map(([name, option]) => [name, { ...shared, option }]));
}

/** Attributes that have the names of their keys. */
export function sameKeys(names: string, shared: Field<never> = {}): FieldTable<never> {
  return Object.fromEntries(names.split(' ').map((name) => [name, { ...shared, key: name }]));
}

/** Attributes that only steer the provider, with their defaults. */
export function steering(defaults: JsonObject): FieldTable<never> {
  return Object.fromEntries(
    Object.entries(defaults).map(([name, value]) => [name, { role: 'provider', default: value }]),
  );
}

function expandBraces(path: string): string[] {
  const [, start = '', choices, rest = ''] = /^(.*?)\{(.*?)\}(.*)$/.exec(path) ?? [];
  return choices ? choices.split(',').flatMap((choice) => expandBraces(start + choice + rest)) : [path];
}

/** A later entry for a path replaces an earlier one. */
export const namedFields = oncePer((table: FieldTable): NamedField[] => {
  const fields = Object.entries(table).flatMap(([pattern, field]) => {
    const later = Object.values(field.renamed ?? {}).map((name) => expandBraces(name as string));
    return expandBraces(pattern).map((path, at): [string, NamedField] => {
      const names = [path, ...later.map((each) => each[at] as string)];
      return [path, { names, paths: names.map(pathToField), ...BLANK_FIELD, ...field }];
    });
  });
  return [...new Map(fields).values()];
});

/** PVE's option for each attribute of a block's table, under its newest name. */
export const optionNames = oncePer((table: FieldTable): Readonly<Options> => {
  const named = namedFields(table).flatMap(({ names, option }) => (option ? [[names.at(-1), option]] : []));
  return Object.fromEntries(named) as Options;
});

/** The names in a dotted path of a table or a step. */
export const namesIn = oncePerValue((dotted: string): readonly string[] => dotted.split('.'));

/** A path through blocks of which there is at most one. */
export const pathToField = oncePerValue((dotted: string): AttributePath =>
  dotted.split('.').flatMap((name, depth) => (depth > 0 ? [0, name] : [name])),
);

/** While an older name is in use, a later one may still hold its default. */
function valueOf(values: JsonObject, { paths }: NamedField): Json | undefined {
  let found: Json | undefined;
  for (let at = 0; at < paths.length; at++) {
    const path = paths[at] as AttributePath;
    const top = values[path[0] as string];
    const value = path.length === 1 || top === undefined ? top : valueAt(values, path);
    // A name can pass from a string to a block.
    if (Array.isArray(value) && paths.length > 1 && !stringsIn(value).length) continue;
    if (!isZero(value)) return value;
    found = value ?? found;
  }
  return found;
}

export function plainText(value: Json | undefined): string {
  if (typeof value === 'string') return value;
  if (Array.isArray(value)) return stringsIn(value).join(';');
  return isJsonObject(value) ? '' : textOf(value);
}

function textFor(values: JsonObject, field: NamedField): string {
  const value = valueOf(values, field);
  return value === UNKNOWN_TEXT ? value : (field.codec?.toPve ?? plainText)(value);
}

/** The options that a block sets, by PVE's names. */
export function optionsFrom(block: JsonObject, table: FieldTable): Options {
  const options: Options = {};
  for (const field of namedFields(table)) {
    const text = field.option ? textFor(block, field) : '';
    if (text && field.option) options[field.option] ??= text;
  }
  return options;
}

/** The value of one key, from the fields that feed it. One that stands for the whole key wins. */
export function joinFields(values: JsonObject, fields: readonly NamedField[]): string {
  let joined = '';
  let last: string | undefined;
  for (const field of fields) {
    const text = textFor(values, field);
    if (!text) continue;
    if (!field.option) return text;
    joined += last === field.option ? `;${text}` : `${joined && ','}${field.bare ? '' : `${field.option}=`}${text}`;
    last = field.option;
  }
  return joined;
}

export const topOf = (dotted: string): string => dotted.split('.', 1)[0] as string;

function partOfKey(key: string, fields: NamedField[]): Part {
  const attributes = [...new Set(fields.flatMap(({ names }) => names.map(topOf)))];
  const { sent, zero, unread, names, option, codec } = fields[0] as NamedField;
  const readAll: Part['read'] = (values, config) => {
    if (attributes.some((name) => values[name] !== undefined)) config.entries.set(key, joinFields(values, fields));
  };
  // Most keys are one top-level attribute as it stands.
  const [name = ''] = attributes;
  const isPlain = fields.length === 1 && names.join() === name && !option && !codec?.toPve;
  const readPlain: Part['read'] = (values, config) => {
    const value = values[name];
    if (value !== undefined) config.entries.set(key, plainText(value));
  };
  return { attributes, keys: key, sent, zero, unread, read: isPlain ? readPlain : readAll };
}

/** One resource type under one release: its table, and the parts that are read by code. */
export class Fields {
  readonly all: readonly NamedField[];
  readonly parts: readonly Part[];
  /** The fields that feed each of PVE's keys. */
  readonly byKey: ReadonlyMap<string | undefined, NamedField[]>;
  readonly #patterns: [RegExp, NamedField][];
  readonly #recorded = new WeakMap<JsonObject, ReadonlyConfig>();
  readonly #partsByAttribute = new Map<string, Part[]>();

  constructor(
    readonly kind: Guest['kind'],
    table: FieldTable,
    private readonly coded: readonly Part[],
    private readonly has: (behaviour: never) => boolean,
  ) {
    this.all = namedFields(table);
    this.byKey = groupBy(this.all, ({ key }) => key);
    const isTaken = (key: string): boolean => coded.some((part) => ownsKey(part, key));
    const plain = [...this.byKey].flatMap(([key, fields]) => (key && !isTaken(key) ? partOfKey(key, fields) : []));
    this.parts = [...plain, ...coded];
    for (const part of this.parts) {
      for (const name of part.attributes) this.#partsByAttribute.set(name, [...this.partsOf(name), part]);
    }
    const patternOf = (name: string): RegExp => new RegExp(`^${name.replaceAll('.', '\\.').replaceAll('*', '[^.]+')}$`);
    this.#patterns = this.all.flatMap((field) =>
      field.names.flatMap((name): [RegExp, NamedField][] => (name.includes('*') ? [[patternOf(name), field]] : [])),
    );
  }

  /** The field at a dotted path. A change of a path that has none is real. */
  readonly at = oncePerValue(
    (dotted: string): NamedField | undefined =>
      this.all.find(({ names }) => names.includes(dotted)) ??
      this.#patterns.find(([pattern]) => pattern.test(dotted))?.[1],
  );

  /** The first field inside the block at a dotted path. */
  readonly firstIn = oncePerValue((dotted: string): NamedField | undefined => {
    const steps = dotted.split('.');
    const leadsThere = (name: string): boolean =>
      name.split('.').length > steps.length &&
      steps.every((step, at) => [step, '*'].includes(name.split('.')[at] as string));
    return this.all.find(({ names }) => names.some(leadsThere));
  });

  readonly partWithKey = oncePerValue((key: string): Part | undefined => this.parts.find((part) => ownsKey(part, key)));

  /** What a plan has at a dotted path where the HCL leaves it out. */
  readonly defaultAt = oncePerValue((dotted: string): Json | undefined => {
    const { names = [], renamed = {}, default: value } = this.at(dotted) ?? {};
    const newest = names[(Object.keys(renamed) as never[]).filter(this.has).length];
    return names.includes(dotted) && dotted !== newest ? undefined : value;
  });

  partsOf(attribute: string): readonly Part[] {
    return this.#partsByAttribute.get(attribute) ?? [];
  }

  /** What some values say of the keys of `parts`. */
  read(values: JsonObject, from: ValuesFrom, parts: Iterable<Part> = this.parts): GuestConfig {
    const config = emptyConfig(this.kind);
    for (const part of parts) part.read(values, config, from);
    return config;
  }

  /** All that the attributes of an object in state say. Many checks ask, so they share one answer. */
  recordedIn(attributes: JsonObject): ReadonlyConfig {
    return remembered(this.#recorded, attributes, () => this.read(attributes, 'stored'));
  }

  /** That answer, if someone has asked. */
  alreadyRecordedIn(attributes: JsonObject): ReadonlyConfig | undefined {
    return this.#recorded.get(attributes);
  }

  /** The same for one who wants few keys: a key of the table is read when it is asked for. */
  lookUpIn(attributes: JsonObject): ConfigLookup {
    const config = this.read(attributes, 'stored', this.coded);
    const get = (key: string): Entry | undefined => {
      const part = config.entries.has(key) || !this.byKey.has(key) ? undefined : this.partWithKey(key);
      if (part && !this.coded.includes(part)) part.read(attributes, config, 'stored');
      return config.entries.get(key);
    };
    return { kind: this.kind, entries: { get } };
  }

  /** Whether something unknown decides which devices an attribute describes. */
  hidesLayout(value: Json | undefined, dotted: string): boolean {
    if (Array.isArray(value)) return value.some((inner) => this.hidesLayout(inner, dotted));
    if (isJsonObject(value))
      return Object.keys(value).some((name) => this.hidesLayout(value[name], `${dotted}.${name}`));
    return value === UNKNOWN_TEXT && (this.at(dotted)?.identifies ?? this.at(dotted) === undefined);
  }
}

export function ownsKey({ keys }: Part, key: string): boolean {
  return typeof keys === 'string' ? keys === key : keys.test(key);
}
