import type { Refusal } from '../../pve/calls.ts';
import { claimForRefusal } from '../core/update-fails.ts';
import { BPG_GUESTS, type ProviderRule } from '../rule.ts';

/** The refusals that have no rule of their own, and the attribute to point at. */
const PLACES: Partial<Record<Refusal['reason'], string>> = {
  'empty-request': '',
  'not-running': 'started',
  protected: 'protection',
  'restart-forbidden': 'reboot_after_update',
  'template-undone': 'template',
};

export const updateRefused: ProviderRule = {
  id: 'bpg/update-refused',
  summary: 'The provider or Proxmox VE refuses an update as planned.',
  ...BPG_GUESTS,
  actions: ['update'],
  checkPlan(change, report) {
    const { outcome, edit } = change.prediction;
    const place = outcome.refusal && PLACES[outcome.refusal.reason];
    if (!outcome.refusal || place === undefined) return;
    const lines = place === 'template' ? change.linesAt(place) : undefined;
    report.hazard({
      ...claimForRefusal(change, outcome.refusal),
      lines,
      path: place ? [place] : edit.attributes.slice(0, 1),
    });
  },
};
