// A plan case: one guest is applied, then edited, or changed behind Terraform's back, or left alone.
import { bpg } from './bpg.js';
import { drawDrift } from './drift.js';
import { EDITS, weightsOf } from './edits.js';
import { drawContainer, drawVm, takesId } from './guest.js';
import { print, requirement } from './hcl.js';
import { releaseOf } from './releases.js';
import { telmate } from './telmate.js';

// 2.9.11 is rare because it sleeps longest.
const RELEASES = {
  'telmate@2.9.11': 1,
  'telmate@2.9.14': 3,
  'telmate@3.0.1-rc1': 2,
  'telmate@3.0.1-rc4': 2,
  'telmate@3.0.1-rc6': 3,
  'telmate@3.0.1-rc8': 2,
  'telmate@3.0.2-rc04': 2,
  'telmate@3.0.2-rc07': 5,
  'bpg@0.46.6': 2,
  'bpg@0.68.1': 2,
  'bpg@0.82.0': 3,
  'bpg@0.111.1': 5,
};

function configOf(guest, release) {
  const { type, body } = { telmate, bpg }[release.family](guest, release);
  return print({ ...requirement(release.source, release.version), [`resource "${type}" "guest"`]: body });
}

/** Draws edits until one shows in this release's HCL, and makes only that one. */
function edit(r, guest, release) {
  for (;;) {
    const name = r.weighted(weightsOf(EDITS));
    const edited = structuredClone(guest);
    EDITS[name][1](r, edited, release);
    if (configOf(edited, release) !== configOf(guest, release)) return [name, edited];
  }
}

export function planCase(r) {
  const first = releaseOf(r.weighted(RELEASES));
  const name = r.pick('web', 'db', 'build', 'vault');
  // Left to itself, Telmate takes 100. bpg counts on from a file that all its runs share.
  const vmid = r.maybe(first.family === 'bpg' ? 1 : 0.5, r.int(101, 899));
  const applied = r.chance(0.82) ? drawVm(r, name, first) : drawContainer(r, name, first);
  if (takesId(applied, first)) applied.vmid = vmid;
  const drift = r.chance(0.22) ? drawDrift(r, applied, applied.vmid ?? 100) : undefined;
  // Older state needs a migration first, which is what estates are for.
  const bumps = first.later.length && (first.family === 'bpg' || first.since('3.0.1-rc4')) && r.chance(0.08);
  const release = bumps ? releaseOf(r.pick(...first.later)) : first;
  const events = [drift && `drift in ${drift.name}`, bumps && `upgrade from ${first.version}`].filter(Boolean);
  let guest = applied;
  for (let n = events.length ? r.pick(0, 1) : Number(r.weighted({ 0: 1, 1: 10, 2: 5, 3: 3 })); n > 0; n--) {
    [events[events.length], guest] = edit(r, guest, release);
  }
  return {
    release,
    needs: [first, release],
    spec: {
      about: `${release.version}, ${guest.kind}: ${events.join('; ') || 'no edit'}.`,
      prepare: [{ pve: first.pve }],
      between: drift?.steps,
    },
    labels: { provider: release.source, version: release.version },
    files: { 'before/main.tf': configOf(applied, first), 'main.tf': configOf(guest, release) },
  };
}
