import { driveOptionOf } from '../pve/devices.ts';
import type { GuestFacts } from '../pve/facts.ts';
import type { Drive, Guest, Nic, Options } from '../pve/guest.ts';
import { decodePercents, parseOptions, spellLike } from '../pve/options.ts';
import { defaultOf, optionsOf, settingOf, writtenOptions } from '../pve/settings.ts';
import type { AttributePath } from '../util/attribute-path.ts';
import { blockIn, isZero, type Json, type JsonObject } from '../util/json.ts';
import { oncePer, oncePerValue, remembered } from '../util/memo.ts';
import { merged } from '../util/merge.ts';
import { perRun } from '../util/per-run.ts';
import { type Codec, type Fields, type NamedField, topOf } from './fields.ts';
import { formatRelease, type Release } from './releases.ts';
import { withAttributesAsBlocks, type BlockSchema } from './schema.ts';

/** A block of the HCL, as one instance sees it. */
export interface Declared {
  readonly path: AttributePath;
  /** `null` if the attribute is not set, nothing if it is not known. */
  value(name: string): Json | undefined;
  /** The known values, in the shape that state has. */
  values(only?: readonly string[]): JsonObject;
  has(name: string): boolean;
  /** Nothing, if their number is not known. */
  children(type: string): Declared[] | undefined;
  child(...types: string[]): Declared | undefined;
}

/** The first three are enough. The result is then a state that describes all of the guest that the release can. */
export interface StoredInput {
  release: Release;
  /** The resource type's, in that release. */
  schema: BlockSchema;
  guest: GuestFacts;
  /** Set if `guest` was read from `prior`, so that what it lacks may be in PVE all the same. */
  inferred?: boolean;
  /** The state before the refresh, under this provider's names. */
  prior?: JsonObject;
  /** Set if `prior` is an import's. It then lacks what a refresh leaves alone, and that is read as if for the first time. */
  imported?: boolean;
  /** The release that managed the guest until now. By default, `release`. */
  source?: Release;
  /** With it, what a refresh leaves alone is taken from the HCL and not from `prior`, so that the next plan is empty. */
  declared?: Declared;
  ignores?: (path: AttributePath) => boolean;
  /** What the guest was cloned from. */
  template?: Guest;
}

/** One block in the HCL and in the state before the refresh. */
interface Earlier {
  declared?: Declared;
  prior?: JsonObject;
}

/** What the table says of a dotted path. */
interface Place {
  name: string;
  dotted: string;
  /** What a plan has where the HCL leaves it out. */
  planned: Json | undefined;
  /** The names that it has had within its block, oldest first. */
  names: string[];
}

const lastOf = (dotted: string): string => dotted.slice(dotted.lastIndexOf('.') + 1);

function placeIn(fields: Fields, dotted: string): Place {
  const names = fields.at(dotted)?.names.map(lastOf) ?? [];
  return { name: lastOf(dotted), dotted, planned: fields.defaultAt(dotted), names };
}

function priorValue({ name, names }: Place, prior: JsonObject | undefined): Json | undefined {
  if (!prior) return undefined;
  const value = prior[name];
  if (value !== undefined && value !== null) return value;
  for (const other of names) if (prior[other] !== undefined) return prior[other];
  return undefined;
}

/** An attribute with its type and field, or a block with its first field. */
interface Member extends Place {
  field: NamedField | undefined;
  type: Json | undefined;
  /** For a block: the fields inside it that stand for a key of PVE's. */
  keyed: NamedField[] | undefined;
  /** What a refresh stores where PVE has nothing, if that is the same for every guest. */
  unwritten: Json | undefined;
}

function unwrittenValue({ kind }: Fields, field: NamedField | undefined, type: Json | undefined): Json | undefined {
  if (!field || field.absent !== undefined) return field?.absent;
  const { key, option, codec } = field;
  const text = key && defaultOf(kind, key);
  // Options and numbers come from the guest's settings. A list is not shared, since a provider's code may add to it.
  if ((key && option) || (text !== undefined && type === 'number')) return undefined;
  const value =
    text === undefined ? (field.default ?? fromText(type, '')) : (codec?.fromPve?.(text) ?? fromText(type, text));
  return typeof value === 'object' ? undefined : value;
}

/** The members of the block at a dotted path, in the order of the table. */
const membersOf = oncePer((fields: Fields) =>
  oncePer((root: BlockSchema) =>
    oncePerValue((block: string): Member[] => {
      const steps = block ? block.split('.') : [];
      const schema = steps.reduce<BlockSchema | undefined>((outer, type) => outer?.blocks.get(type), root);
      const members = [...(schema?.attributes.keys() ?? []), ...(schema?.blocks.keys() ?? [])].map((name): Member => {
        const [dotted, type] = [[...steps, name].join('.'), schema?.attributes.get(name)?.type];
        const { planned, names } = placeIn(fields, dotted);
        const field = type ? fields.at(dotted) : fields.firstIn(dotted);
        const keyed = type
          ? undefined
          : fields.all.filter((each) => each.key && each.names.at(-1)?.startsWith(`${dotted}.`));
        const unwritten = type && unwrittenValue(fields, field, type);
        return { name, dotted, planned, names, type, keyed, field, unwritten };
      });
      const rank = ({ field }: Member): number => (field ? fields.all.indexOf(field) : fields.all.length);
      return members.sort((one, other) => rank(one) - rank(other));
    }),
  ),
);

/** A copy of this keeps V8's fast layout, which an object loses when it is filled key by key. */
const blankOf = oncePer((members: Member[]): JsonObject =>
  Object.fromEntries(members.map(({ name, unwritten = null }) => [name, unwritten])),
);

/** The names of a field that a release has, each with its top-level attribute or block. */
const spellingsOf = oncePer((membersAt: (block: string) => Member[]) =>
  oncePer(({ names }: NamedField) =>
    names
      .filter((name) => membersAt(name.replace(/\.?\w+$/, '')).some(({ dotted, type }) => type && dotted === name))
      .map((name) => ({ name, top: topOf(name) })),
  ),
);

/** PVE's text in a schema's type. What is no number gives NaN, where a 0 would pass for the guest's value. */
export function fromText(type: Json | undefined, text: string): Json {
  if (type === 'string') return text;
  if (Array.isArray(type)) return type[0] === 'map' ? null : text.split(';').filter(Boolean);
  return type === 'bool' ? spellLike('0', text) === '1' : Number(spellLike('0', text));
}

const lastDecoded = perRun(() => new Map<Codec, { text: string; value: Json | undefined }>());

/** One guest, as a provider's Read sees it. It stores what the field table tells, and the provider's code adds the rest. */
export class Refresh {
  readonly release: Release;
  readonly source: Release;
  readonly schema: BlockSchema;
  readonly guest: GuestFacts;
  readonly inferred: boolean;
  /** No state came before, or only an import's, so nothing can be left as it was. */
  readonly isFirst: boolean;
  /** Another release wrote the state. */
  readonly isUpgrade: boolean;
  readonly prior: JsonObject;
  readonly declared?: Declared;
  readonly ignores: (path: AttributePath) => boolean;
  readonly template?: Guest;
  readonly fields: Fields;
  readonly #sourceFields?: Fields;
  readonly #members: (block: string) => Member[];
  readonly #lastDecoded = lastDecoded();
  #numberedKeys?: string[];
  /** By key. A block asks for one option after another. */
  readonly #writtenOptions = new Map<string, Options>();
  readonly #effectiveOptions = new Map<string, Options>();

  constructor(input: StoredInput, fieldsOf: (release: Release) => Fields) {
    this.release = input.release;
    this.source = input.source ?? input.release;
    this.schema = withAttributesAsBlocks(input.schema);
    this.guest = input.guest;
    this.inferred = input.inferred ?? false;
    this.isFirst = !input.prior || input.imported === true;
    this.isUpgrade = formatRelease(this.source) !== formatRelease(this.release);
    this.prior = input.prior ?? {};
    this.declared = input.declared;
    this.ignores = input.ignores ?? (() => false);
    this.template = input.template;
    this.fields = fieldsOf(this.release);
    this.#members = membersOf(this.fields)(this.schema);
    if (this.source.provider === this.release.provider) this.#sourceFields = fieldsOf(this.source);
  }

  /** A key as PVE spells it, or nothing if PVE lacks it. */
  text(key: string): string | undefined {
    const { entries, ha, running } = this.guest;
    if (key === 'status') return running === undefined ? undefined : running ? 'running' : 'stopped';
    if (key === 'node' || key === 'pool') return this.guest[key] ?? entries[key];
    if (key === 'hastate') return ha?.state ?? entries[key];
    if (key === 'hagroup') return ha?.group ?? entries[key];
    const text = entries[key];
    return text && key === 'sshkeys' ? decodePercents(text) : text;
  }

  /** The numbers of a guest's `usbN` or `serialN`, in order. */
  numbersOf(prefix: string): number[] {
    this.#numberedKeys ??= Object.keys(this.guest.entries).filter((key) => /\d$/.test(key));
    const keys = this.#numberedKeys.filter((key) => key.startsWith(prefix) && /^\d+$/.test(key.slice(prefix.length)));
    return keys.map((key) => Number(key.slice(prefix.length))).sort((a, b) => a - b);
  }

  /** The model leaves out an option at PVE's default, but a provider reads `cache=none` and no `cache` as two things. */
  driveOptions(drive: Drive): Options {
    const { slot, storage = '', volume = '', spelledOut, options } = drive;
    const spelled: Options = {};
    for (const name of spelledOut?.split(',') ?? []) spelled[name] = driveOptionOf(this.guest, drive, name);
    return Object.assign(spelled, options, parseOptions(this.text(slot) ?? ''), { storage, volume });
  }

  /** The NICs in order, each with its model and address among the options. The address is as PVE spells it. */
  nics(): Nic[] {
    const nics = [...this.guest.nics.values()].sort((a, b) => a.number - b.number);
    return nics.map((nic) => {
      const mac = /(?:\w\w:){5}\w\w/.exec(this.text(`net${nic.number}`) ?? '')?.[0] ?? nic.mac ?? '';
      return { ...nic, options: merged(nic.options, { model: nic.model ?? '', mac }) };
    });
  }

  /** A value that a refresh leaves alone: the state must hold what the HCL says, or the next plan shows a change. */
  kept(dotted: string, earlier: Earlier = this): Json {
    return this.#kept(placeIn(this.fields, dotted), earlier);
  }

  #kept(place: Place, { declared, prior }: Earlier): Json {
    const { name, dotted, planned = null } = place;
    const written = declared && !this.ignores([...declared.path, name]) ? declared.value(name) : undefined;
    if (written !== undefined) return written ?? planned;
    const old = priorValue(place, prior) ?? null;
    // Without the HCL, the old release's default is taken for an argument that is not written.
    return old === null || (!this.declared && old === this.#sourceFields?.at(dotted)?.default) ? planned : old;
  }

  /** Whether a top-level attribute or block is in use. Without the HCL, an upgrade is taken to leave no older spelling. */
  uses(name: string): boolean {
    return this.declared ? this.declared.has(name) : !this.isUpgrade && !isZero(this.prior[name]);
  }

  /** Whether PVE has something that the attributes in a top-level block stand for. */
  holds(block: string): boolean {
    return this.#holds(this.#members('').find(({ name }) => name === block));
  }

  /**
   * The resource's attributes. A block is stored if PVE has something for it, or it is in `always`. The top-level names
   * in `without` are spellings that are not in use. A block that only code can read is left undefined.
   */
  attributes(always: readonly string[] = [], without: readonly string[] = []): JsonObject {
    return this.#block('', this, { always, without });
  }

  /** The block at a dotted path for a drive, NIC or numbered device, from its options. `given` is used where it fits. */
  device(dotted: string, options: Options, given: JsonObject = {}, earlier: Earlier = {}): JsonObject {
    return this.override(this.#block(dotted, earlier, { options }), given);
  }

  /** Puts what code has read into a block, where the release has such an attribute. The last value for a name counts. */
  override(block: JsonObject, ...read: (JsonObject | false)[]): JsonObject {
    for (const given of read) if (given) for (const name in given) if (name in block) block[name] = given[name];
    return block;
  }

  #block(block: string, earlier: Earlier, choices: Choices): JsonObject {
    const members = this.#members(block);
    const values = { ...blankOf(members) };
    for (const member of members) {
      let value: Json | undefined;
      if (!choices.without?.includes(member.dotted))
        value = member.keyed ? this.#nested(member, earlier, choices) : this.#attribute(member, earlier, choices);
      if (!Object.is(value, member.unwritten ?? null)) values[member.name] = value;
    }
    return values;
  }

  #nested(member: Member, { declared, prior }: Earlier, choices: Choices): Json | undefined {
    const { name, dotted, field, keyed = [] } = member;
    if (field?.unread && !this.isFirst) return prior?.[name] ?? [];
    if (keyed.length > 0) {
      const inner = { declared: declared?.child(name), prior: blockIn(prior?.[name]) };
      return choices.always?.includes(dotted) || this.#holds(member) ? [this.#block(dotted, inner, choices)] : [];
    }
    // `timeouts` is Terraform's own, and no plan shows a change of it.
    const written = field?.role === 'provider' && name !== 'timeouts' ? declared?.children(name) : undefined;
    return written?.map((block) => block.values()) ?? (field?.role && prior?.[name]);
  }

  #attribute(member: Member, earlier: Earlier, { options, without }: Choices): Json | undefined {
    const { dotted, field, type, unwritten } = member;
    if (!field || (field.names.length > 1 && !options && this.#spellingOf(field, without) !== dotted))
      return member.planned;
    const { key, option, codec } = field;
    const isRead = key !== undefined || (option !== undefined && options !== undefined);
    const written = key ? this.#written(field) : option && options?.[option];
    if (written === undefined && (field.kept || field.role === 'provider')) return this.#kept(member, earlier);
    if (!isRead) {
      const old = priorValue(member, earlier.prior);
      return old === undefined ? field.default : old;
    }
    if (written === undefined && unwritten !== undefined) return unwritten;
    const text = written ?? (key && (option ? this.#optionsOf(key)[option] : defaultOf(this.guest.kind, key)));
    if (text === undefined) return field.default ?? fromText(type, '');
    // A number may have other spellings, as in `memory: current=512`.
    const isNumber = type === 'number' && key && !option;
    return (
      (codec?.fromPve && this.#decoded(codec, text)) ?? fromText(type, isNumber ? settingOf(this.guest, key) : text)
    );
  }

  /** Where a setting has several names, a refresh keeps the one that the state has. So the state takes the HCL's. */
  #spellingOf(field: NamedField, without: readonly string[] = []): string | undefined {
    const usable = spellingsOf(this.#members)(field).filter(({ top }) => !without.includes(top));
    if (usable.length < 2) return usable[0]?.name;
    const used = usable.filter(({ top }) => this.uses(top));
    // In state, a later name holds its default while an older one is in use.
    return (used.findLast(({ name, top }) => this.declared ?? name !== top) ?? used[0] ?? usable.at(-1))?.name;
  }

  /** Guests that are alike have the same text, and a codec may take it apart and join it again. */
  #decoded(codec: Codec, text: string): Json | undefined {
    const last = this.#lastDecoded.get(codec);
    if (last?.text === text) return last.value;
    const value = codec.fromPve?.(text);
    if (typeof value !== 'object') this.#lastDecoded.set(codec, { text, value });
    return value;
  }

  #written({ key = '', option }: NamedField): string | undefined {
    const text = this.text(key);
    if (!option || text === undefined) return text;
    return remembered(this.#writtenOptions, key, () => writtenOptions(key, text))[option];
  }

  #optionsOf(key: string): Options {
    return remembered(this.#effectiveOptions, key, () => optionsOf(this.guest, key));
  }

  #holds(member: Member | undefined): boolean {
    return (member?.keyed ?? []).some((field) => {
      const text = this.#written(field);
      return text !== undefined && (field.codec?.fromPve?.(text) ?? text) !== '';
    });
  }
}

interface Choices {
  always?: readonly string[];
  without?: readonly string[];
  /** Those of the device that the block describes. */
  options?: Options;
}
