// The parts of a guest's values that only tell it from other guests. Rules and the model compare them, fold their case
// and quote them. What they do look at, such as the multicast bit of a MAC or the number of a disk, is left outside.

interface Kind {
  /** Sticky. */
  pattern: RegExp;
  /** One that no rule's own words hold, for a number of three digits. */
  standIn: (number: number, hasLetters: boolean) => string;
}

const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`;

const idStandIn = (number: number): string => `987654${number}`;

const OWN_ID: Kind = { pattern: /(?<=^|\/(?:qemu|lxc)\/)[1-9]\d{2,8}$/y, standIn: idStandIn };
/** The first label. Any other of this form is as valid a DNS name. */
const NAME: Kind = { pattern: /^[a-z][a-z\d]*(?:-+[a-z\d]+)*(?=\.|$)/iy, standIn: (number) => `zqx${number}xqz` };

/** Those that are known by their shape, in any text. */
const SHAPES: Kind[] = [
  // The owner of a volume: `100/vm-100-disk-0.qcow2`.
  { pattern: /(?<=(?:vm|subvol)-)[1-9]\d{2,8}(?=-)|(?<=^|[:/])[1-9]\d{2,8}(?=\/(?:vm|subvol)-)/y, standIn: idStandIn },
  // A MAC address after its first byte.
  {
    pattern: /(?<=[\da-f]{2}:)(?:[\da-f]{2}:){4}[\da-f]{2}/iy,
    standIn: (number, hasLetters) => `${hasLetters ? 'f' : 9}8:76:54:3${String(number).replace(/..$/, ':$&')}`,
  },
  {
    pattern: /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/iy,
    standIn: (number, hasLetters) => `${hasLetters ? 'f' : 9}8765432-1098-4654-8210-192837465${number}`,
  },
  {
    pattern: new RegExp(String.raw`(?<![\w.])${OCTET}(?:\.${OCTET}){3}(?![\w.])`, 'y'),
    standIn: (number) => `198.19.254.${number}`,
  },
];

/** The last number is a byte of an address. */
export const STAND_IN_NUMBERS = { first: 100, last: 255 };

const KIND_OF_ATTRIBUTE = new Map([
  ...['id', 'vmid', 'vm_id'].map((name) => [name, OWN_ID] as const),
  ...['name', 'hostname', 'initialization.hostname'].map((name) => [name, NAME] as const),
]);

/** Where a shape may be renamed. Other text may be sorted, as tags are, or encoded. */
const RENAMED_IN = new Set([
  ...['path_in_datastore', 'volume', 'file', 'disk_file', 'file_id', 'uuid'],
  ...['mac', 'macaddr', 'hwaddr', 'mac_address', 'mac_addresses'],
  ...['ipconfig', 'ip', 'gw', 'address', 'gateway', 'nameserver', 'server', 'servers'],
  ...['ssh_host', 'default_ipv4_address', 'ipv4_addresses'],
]);

type LetterCase = 'none' | 'lower' | 'upper' | 'mixed';

export function caseOf(text: string): LetterCase {
  const [isLower, isUpper] = [text === text.toLowerCase(), text === text.toUpperCase()];
  if (isLower) return isUpper ? 'none' : 'lower';
  return isUpper ? 'upper' : 'mixed';
}

export interface Identity {
  /** The text between the one before and this. */
  lead: string;
  kind: Kind;
  /** In lower case. */
  key: string;
  letterCase: LetterCase;
}

/** A value, cut at its identities. */
export interface Identified {
  value: string | number;
  identities: Identity[];
  rest: string;
  /** Whether its identities must stay as they are, here and wherever else they occur. */
  isFixed: boolean;
}

export function matchAt({ pattern }: Kind, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.test(text) ? text.slice(at, pattern.lastIndex) : undefined;
}

/** `attribute` is dotted, and empty for a value that is none. An id or a name of an unusual form is `odd`. */
export function identify(attribute: string, value: unknown): Identified | 'odd' | undefined {
  const own = KIND_OF_ATTRIBUTE.get(attribute);
  if (!value || value === -1 || (typeof value !== 'string' && (typeof value !== 'number' || !own))) return undefined;
  const [text, kinds] = [String(value), own ? [own] : SHAPES];
  const identities: Identity[] = [];
  let end = 0;
  for (let at = 0; at < text.length; at = Math.max(at + 1, end)) {
    for (const kind of kinds) {
      const found = matchAt(kind, text, at);
      if (!found) continue;
      identities.push({ lead: text.slice(end, at), kind, key: found.toLowerCase(), letterCase: caseOf(found) });
      end = at + found.length;
      break;
    }
  }
  if (identities.length === 0) return own && 'odd';
  const isRenamed = own !== undefined || RENAMED_IN.has(attribute.replace(/^.*\.|\d+$/g, ''));
  const isFixed = !isRenamed || identities.some(({ letterCase }) => letterCase === 'mixed');
  return { value, identities, rest: text.slice(end), isFixed };
}
