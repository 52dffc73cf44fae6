import { InputError } from '../util/errors.ts';
import { guestFromPve, isBeingMade, pendingIn, type GuestFacts } from './facts.ts';
import { decodePercents } from './options.ts';

const ENTRY = /^([a-z][\w.-]*)(?::| ?=)(.*)$/s;
/** Every guest has at least one of these, and other `key: value` files have none. */
const TELLING_KEY = /^(boot|bootdisk|cores|memory|ostype|rootfs|smbios1|vmgenid|(ide|net|sata|scsi|virtio)\d+)$/;
const FREE_TEXT_KEY = /^(args|cipassword|description|entrypoint|env|lxc\..*)$/;
const NUMBER_KEY = /^(balloon|cores|cpulimit|cpuunits|memory|shares|sockets|swap|tty|vcpus)$/;
const HOW_TO_GET = 'Save the output of `qm config VMID` or `pct config VMID`, and nothing else, in the file.';

/**
 * Reads the output of `qm config` or `pct config`, or a file from /etc/pve.
 * Pending changes count as made, as they do in those commands and in the API. Snapshots are left out.
 */
export function parseGuestConfig(text: string): GuestFacts {
  const entries = new Map<string, string>();
  const comments: string[] = [];
  let section = '';
  let current: GuestFacts['entries'] | undefined;
  for (const [index, written] of text.split(/\r\n?|\n/).entries()) {
    const line = written.trim();
    const pending = section === '[pending]';
    if (/^\[.+\]$/.test(line)) section = line.toLowerCase().replace('[pve:', '[');
    else if (line === '' || (section && !pending)) continue;
    else if (line.startsWith('#')) {
      if (!pending) comments.push(decodePercents(written.trimStart().slice(1)));
    } else {
      const [, key, value = ''] = ENTRY.exec(line) ?? [];
      if (key === undefined) throw new InputError(`Line ${index + 1} is not a guest's "key: value". ${HOW_TO_GET}`);
      if (!pending && entries.has(key) && !key.startsWith('lxc.')) {
        throw new InputError(`Line ${index + 1} repeats a key, as if this were several guests. ${HOW_TO_GET}`);
      }
      if (!FREE_TEXT_KEY.test(key) && /^\s*["']|\s#/.test(value)) {
        throw new InputError(
          `Line ${index + 1} has quotes or a comment, which Proxmox VE does not write. ${HOW_TO_GET}`,
        );
      }
      if (NUMBER_KEY.test(key) && !/^\s*(current=)?\d+(\.\d+)?$/.test(value)) {
        throw new InputError(`Line ${index + 1} has no plain number for ${key}. ${HOW_TO_GET}`);
      }
      if (pending) current ??= Object.fromEntries(entries);
      addEntry(entries, key, value.trim());
    }
  }
  if (![...entries.keys()].some((key) => TELLING_KEY.test(key)) && !isBeingMade(Object.fromEntries(entries))) {
    throw new InputError(`This is not the configuration of a guest. ${HOW_TO_GET}`);
  }
  const live = current && pendingIn(Object.fromEntries(entries), current);
  if (comments.length > 0) {
    // The API gives a container's description a final newline, and a VM's none.
    const description = comments.join('\n');
    entries.set('description', entries.has('rootfs') ? `${description}\n` : description.trimEnd());
  }
  return { ...guestFromPve(Object.fromEntries(entries)), ...(live && { live }) };
}

function addEntry(entries: Map<string, string>, key: string, value: string): void {
  if (key === 'delete') {
    // A `!` marks a deletion that is forced.
    for (const deleted of value.split(/[\s,;]+/)) entries.delete(deleted.replace(/^!/, ''));
  } else if (key === 'description') entries.set(key, decodePercents(value));
  else if (key.startsWith('lxc.') && entries.has(key)) entries.set(key, `${entries.get(key)}\n${value}`);
  else entries.set(key, value);
}
