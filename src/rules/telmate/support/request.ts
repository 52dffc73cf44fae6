import { Request } from '../../../providers/telmate/request.ts';
import { configuredValue, wholeValue } from '../../../providers/telmate/plan-text.ts';
import { oncePer, oncePerValue } from '../../../util/memo.ts';
import type { ProviderChange } from '../../change.ts';
import type { ConfiguredResource } from '../../config-contract.ts';

export const requestOf = oncePer(
  (change: ProviderChange) =>
    new Request(
      change.type,
      change.release,
      oncePerValue((name) => wholeValue(change, name)),
    ),
);

export const requestOfBlock = oncePer(
  (resource: ConfiguredResource) =>
    new Request(
      resource.type,
      resource.release,
      oncePerValue((name) => configuredValue(resource, name)),
    ),
);
