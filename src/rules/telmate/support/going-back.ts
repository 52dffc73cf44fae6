import { lastBefore, TELMATE } from '../../../providers/telmate/releases.ts';

/** For advice to use an earlier release, which refuses the newer name. */
export const OLD_POWER_STATE = `Before ${TELMATE.namesPowerState.from}, write vm_state in place of power_state.`;

/** The first 3.x release has one slot for a cloud-init drive, so no HCL keeps one that 2.x put elsewhere. */
export const SKIP_FIRST_3X = `go back to ${lastBefore('ignoresDiskBlocks')} and run: tfpx upgrade --to telmate`;
