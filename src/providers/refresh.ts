import { driveOptionOf } from '../pve/devices.ts';
import type { GuestFacts } from '../pve/facts.ts';
import type { Drive, Guest, Nic, Options } from '../pve/guest.ts';
import { decodePercents, parseOptions, spellLike } from '../pve/options.ts';
import { defaultOf, optionsOf, settingOf, writtenOptions } from '../pve/settings.ts';
import type { AttributePath } from '../util/attribute-path.ts';
import { blockIn, isZero, type Json, type JsonObject } from '../util/json.ts';
import { oncePer, oncePerValue, remembered } from '../util/memo.ts';
import { type Fields, type NamedField, topOf } from './fields.ts';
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

/** An attribute with its type and field, or a block with its first field. */
interface Member {
  name: string;
  dotted: string;
  field: NamedField | undefined;
  type: Json | undefined;
  /** For a block: the fields inside it that stand for a key of PVE's. */
  keyed: NamedField[] | undefined;
}

/** The members of the block at a dotted path, in the order of the table. */
const membersOf = oncePer((fields: Fields) =>
  oncePer((root: BlockSchema) =>
    oncePerValue((block: string): Member[] => {
      const steps = block ? block.split('.') : [];
      const schema = steps.reduce<BlockSchema | undefined>((outer, type) => outer?.blocks.get(type), root);
      const members = [...(schema?.attributes.keys() ?? []), ...(schema?.blocks.keys() ?? [])].map((name): Member => {
        const [dotted, type] = [[...steps, name].join('.'), schema?.attributes.get(name)?.type];
        if (type) return { name, dotted, type, keyed: undefined, field: fields.at(dotted) };
        const keyed = fields.all.filter(({ key, names }) => key && names.at(-1)?.startsWith(`${dotted}.`));
        return { name, dotted, type, keyed, field: fields.firstIn(dotted) };
      });
      const rank = ({ field }: Member): number => (field ? fields.all.indexOf(field) : fields.all.length);
      return members.sort((one, other) => rank(one) - rank(other));
    }),
  ),
);

/** A copy of this keeps V8's fast layout, which an object loses when it is filled key by key. */
const blankOf = oncePer((members: Member[]): JsonObject => Object.fromEntries(members.map(({ name }) => [name, null])));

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
  if (Array.isArray(type)) return type[0] === 'map' ? null : text.split(';').filter(Boolean);
  if (type === 'string') return text;
  return type === 'bool' ? spellLike('0', text) === '1' : Number(spellLike('0', text));
}

const lastOf = oncePerValue((dotted: string): string => dotted.slice(dotted.lastIndexOf('.') + 1));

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
    const keys = Object.keys(this.guest.entries).filter(
      (key) => key.startsWith(prefix) && /^\d+$/.test(key.slice(prefix.length)),
    );
    return keys.map((key) => Number(key.slice(prefix.length))).sort((a, b) => a - b);
  }

  /** The model leaves out an option at PVE's default, but a provider reads `cache=none` and no `cache` as two things. */
  driveOptions(drive: Drive): Options {
    const { slot, storage = '', volume = '', spelledOut, options } = drive;
    const spelled = spelledOut?.split(',').map((name) => [name, driveOptionOf(this.guest, drive, name)] as const);
    const written = parseOptions(this.text(slot) ?? '');
    return { ...Object.fromEntries(spelled ?? []), ...options, ...written, storage, volume };
  }

  /** The NICs in order, each with its model and address among the options. The address is as PVE spells it. */
  nics(): Nic[] {
    const nics = [...this.guest.nics.values()].sort((a, b) => a.number - b.number);
    return nics.map((nic) => {
      const mac = /(?:\w\w:){5}\w\w/.exec(this.text(`net${nic.number}`) ?? '')?.[0] ?? nic.mac ?? '';
      return { ...nic, options: { ...nic.options, model: nic.model ?? '', mac } };
    });
  }

  /** A value that a refresh leaves alone: the state must hold what the HCL says, or the next plan shows a change. */
  kept(dotted: string, { declared, prior }: Earlier = this): Json {
    const name = lastOf(dotted);
    const written = declared && !this.ignores([...declared.path, name]) ? declared.value(name) : undefined;
    if (written !== undefined) return written ?? this.fields.defaultAt(dotted) ?? null;
    const old = this.#priorValue(dotted, prior);
    // Without the HCL, the old release's default is taken for an argument that is not written.
    const wasDefault = !this.declared && old === this.#sourceFields?.at(dotted)?.default;
    return (wasDefault ? undefined : old) ?? this.fields.defaultAt(dotted) ?? null;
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
      if (choices.without?.includes(member.dotted)) values[member.name] = undefined;
      else if (member.keyed) values[member.name] = this.#nested(member, earlier, choices);
      else values[member.name] = this.#attribute(member, earlier, choices);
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

  #attribute({ dotted, field, type }: Member, earlier: Earlier, { options, without }: Choices): Json | undefined {
    if (!field || (field.names.length > 1 && !options && this.#spellingOf(field, without) !== dotted))
      return this.fields.defaultAt(dotted);
    const { key, option, codec } = field;
    const isRead = key !== undefined || (option !== undefined && options !== undefined);
    const written = key ? this.#written(field) : option && options?.[option];
    if (written === undefined && (field.kept || field.role === 'provider')) return this.kept(dotted, earlier);
    if (!isRead) {
      const old = this.#priorValue(dotted, earlier.prior);
      return old === undefined ? field.default : old;
    }
    if (written === undefined && field.absent !== undefined) return field.absent;
    const text = written ?? (key && (option ? this.#optionsOf(key)[option] : defaultOf(this.guest.kind, key)));
    if (text === undefined) return field.default ?? fromText(type, '');
    // A number may have other spellings, as in `memory: current=512`.
    const isNumber = type === 'number' && key && !option;
    return codec?.fromPve?.(text) ?? fromText(type, isNumber ? settingOf(this.guest, key) : text);
  }

  /** Where a setting has several names, a refresh keeps the one that the state has. So the state takes the HCL's. */
  #spellingOf(field: NamedField, without: readonly string[] = []): string | undefined {
    const usable = spellingsOf(this.#members)(field).filter(({ top }) => !without.includes(top));
    const used = usable.filter(({ top }) => this.uses(top));
    // In state, a later name holds its default while an older one is in use.
    return (used.findLast(({ name, top }) => this.declared ?? name !== top) ?? used[0] ?? usable.at(-1))?.name;
  }

  #priorValue(dotted: string, prior: JsonObject | undefined): Json | undefined {
    if (!prior) return undefined;
    const valueOf = (name: string): Json | undefined => prior[lastOf(name)];
    return (
      valueOf(dotted) ??
      this.fields
        .at(dotted)
        ?.names.map(valueOf)
        .find((value) => value !== undefined)
    );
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
