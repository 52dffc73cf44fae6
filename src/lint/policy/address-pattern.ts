import { formatAddress, parseAddress } from '../../hcl/address.ts';

function matchesPieces([first = '', ...rest]: readonly string[], text: string): boolean {
  const last = rest.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let offset = first.length;
  for (const piece of rest) {
    const found = text.indexOf(piece, offset);
    if (found < 0) return false;
    offset = found + piece.length;
  }
  return text.slice(offset).endsWith(last);
}

/** An instance's address, and the shorter ones that name it along with its siblings. */
function spellingsOf(address: string): string[] {
  const parsed = parseAddress(address);
  if (!parsed) return [address];
  const resource = { ...parsed, key: undefined };
  const modules = parsed.modules.map(({ name }) => ({ name }));
  return [address, formatAddress(resource), formatAddress({ ...resource, modules })];
}

/**
 * `*` stands for any text, and an address without keys names every instance. This is no file glob: dots, brackets and
 * quotes are part of addresses, so they stand for themselves.
 */
export function matchesAddress(pattern: string, address: string): boolean {
  const pieces = pattern.split('*');
  return spellingsOf(address).some((spelling) => matchesPieces(pieces, spelling));
}
