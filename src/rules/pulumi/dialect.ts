import { pulumiName } from '../../providers/pulumi/names.ts';
import { firstWrapping } from '../../providers/pulumi/releases.ts';
import type { Guest } from '../../pve/guest.ts';
import type { Dialect } from '../phrase.ts';

/** Any other term is an attribute, or an assignment to one. */
const TERMS = new Map([
  ['Apply', 'Run pulumi up'],
  ['Applying', 'The update'],
  ['apply', 'update'],
  ['configuration', 'program'],
  ['disk block', 'disk entry'],
  ['disk blocks', 'disks'],
  ['plan', 'preview'],
  ['terraform show -json PLANFILE', 'pulumi preview --json'],
  ['this address', 'its URN'],
  ['until apply', 'until the update'],
  ['you apply', 'you run pulumi up'],
]);

export function pulumiDialect(kind: Guest['kind'] | undefined): Dialect {
  return {
    tool: 'pulumi',
    term(text) {
      const [path = '', ...value] = text.split(' =');
      const names = path.split('.').map((name) => pulumiName(name, kind));
      return TERMS.get(text) ?? [names.join('.'), ...value].join(':');
    },
    version: (number) => `bpg ${number}`,
    orLater: (number) => `${firstWrapping(number) ?? `bpg ${number}`} or later`,
  };
}
