import { bpgMayHavePlanned, fingerprintBpg } from '../../providers/bpg/fingerprint.ts';
import { powerEffect } from '../../providers/bpg/power.ts';
import { readBpgGuest } from '../../providers/bpg/read.ts';
import { bpgVmidOf } from '../../providers/bpg/values.ts';
import type { Provider } from '../provider.ts';
import { editOf } from './support/edit.ts';

export const bpgProvider: Provider = {
  readGuest: (values, type) => readBpgGuest(type, values),
  vmidOf: bpgVmidOf,
  fingerprint: fingerprintBpg,
  mayHavePlanned: bpgMayHavePlanned,
  impactOfUpdate(change) {
    const { outcome } = powerEffect(editOf(change));
    if (outcome === 'restart' || outcome === 'stop') return 'restart';
    return change.lines.every((line) => change.verdictOf(line) === 'noise') ? 'none' : 'change';
  },
};
