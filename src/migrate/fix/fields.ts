import type { Release } from '../../providers/releases.ts';
import type { Guest } from '../../pve/guest.ts';
import { oncePerValue } from '../../util/memo.ts';
import * as bpg from '../bpg/fields.ts';
import type { Fields } from '../engine/values/fields.ts';
import * as telmate from '../telmate/fields.ts';

const TABLES = { bpg, telmate };

/** How a release plans each attribute and block. */
export const planFields = oncePerValue((provider: Release['provider']) =>
  oncePerValue((version: string) =>
    oncePerValue((kind: Guest['kind']): Fields => {
      const { vmFields, containerFields } = TABLES[provider];
      return (kind === 'vm' ? vmFields : containerFields)({ provider, version });
    }),
  ),
);

/** For writing: what is to be written was chosen before, so nothing is left out or refused for its own sake. */
export const forWriting =
  (fields: Fields): Fields =>
  (path) => ({ ...fields(path), keptIfOmitted: false, droppedIfAbsent: true, unapplied: undefined });
