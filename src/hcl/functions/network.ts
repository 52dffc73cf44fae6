import { asInteger, asString } from '../convert.ts';
import { INVALID, UNKNOWABLE } from '../failure.ts';
import type { Value } from '../value.ts';
import { stringList } from './strings.ts';
import { type FunctionTable, variadic } from './table.ts';

interface Network {
  first: number;
  prefix: number;
  size: number;
}

/** IPv4 only. */
function networkOf(cidr: Value): Network {
  if (asString(cidr).includes(':')) throw UNKNOWABLE;
  const octets = /^(\d+)\.(\d+)\.(\d+)\.(\d+)\/(\d+)$/.exec(asString(cidr))?.slice(1).map(Number) ?? [];
  const prefix = octets.pop();
  if (prefix === undefined || prefix > 32 || octets.some((octet) => octet > 255)) throw INVALID;
  const address = octets.reduce((sum, octet) => sum * 256 + octet);
  const size = 2 ** (32 - prefix);
  return { first: address - (address % size), prefix, size };
}

function dotted(address: number): string {
  return [24, 16, 8, 0].map((shift) => (address >>> shift) & 255).join('.');
}

export const NETWORK_FUNCTIONS: FunctionTable = {
  cidrhost(cidr, number) {
    const { first, size } = networkOf(cidr);
    const host = asInteger(number);
    if (host >= size || host < -size) throw INVALID;
    return dotted(first + (host < 0 ? size + host : host));
  },
  cidrnetmask: (cidr) => dotted(2 ** 32 - networkOf(cidr).size),
  cidrsubnet(cidr, newBits, number) {
    const { first, prefix, size } = networkOf(cidr);
    const [bits, subnet] = [asInteger(newBits), asInteger(number)];
    if (bits < 0 || subnet < 0) throw UNKNOWABLE;
    if (prefix + bits > 32 || subnet >= 2 ** bits) throw INVALID;
    return `${dotted(first + (subnet * size) / 2 ** bits)}/${prefix + bits}`;
  },
  cidrsubnets: variadic(1, (cidr, ...newBits) => {
    const { first, prefix, size } = networkOf(cidr);
    let next = first;
    const subnets = newBits.map(asInteger).map((bits) => {
      const length = size / 2 ** bits;
      const start = Math.ceil(next / length) * length;
      next = start + length;
      // Terraform's count wraps around at the ends of the address space.
      if (prefix === 0 && next > size) throw UNKNOWABLE;
      if (bits < 1 || prefix + bits > 32 || next > first + size) throw INVALID;
      return `${dotted(start)}/${prefix + bits}`;
    });
    return stringList(subnets);
  }),
};
