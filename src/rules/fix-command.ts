// Which findings `tfpx fix` ends. The linters tell that from the plan or the HCL, without loading the command.
import { isExact } from '../providers/edit.ts';
import type { Line } from '../terraform/changed-line.ts';
import { type Change, isPredicted, type ProviderChange } from './change.ts';
import type { ConfigClaim } from './config-contract.ts';
import { goesWithRealChange } from './lines.ts';
import type { Claim } from './rule.ts';
import type { Verdict } from './verdict.ts';

export type FixCommand = 'tfpx fix' | 'tfpx fix --drift';

/** Their lines appear only beside another change, and no edit is made for them. */
const BYSTANDERS = new Set(['core/empty-string', 'telmate/computed-unknown', 'telmate/unset-zero']);
const RESTARTS = new Set(['bpg/restart', 'telmate/restart']);
/** What tells one block of a list from the next. */
const IDENTITIES = new Set<unknown>(['id', 'interface', 'path', 'slot']);

/** The rules of `lint-config` that foretell a false diff, and nothing else. */
const FALSE_DIFFS = new Set([
  ...['cdrom-enabled-ignored', 'disk-order', 'keys-whitespace', 'speed-zeros', 'tags-spelling'].map(
    (name) => `bpg/${name}`,
  ),
  ...[
    ...['bootdisk', 'cicustom-order', 'clone-disk-undeclared', 'cpu-block', 'disk-list-defaults', 'disk-list-order'],
    ...['empty-cdrom-not-sent', 'power-state', 'qemu-os', 'respelled', 'startup-shutdown-block', 'tags'],
  ].map((name) => `telmate/${name}`),
]);

const isNoise = (change: Change, line: Line): boolean => change.verdictOf(line) === 'noise';

/** Whether a line is only there because a real change has moved the blocks of its list. */
function isShifted(change: Change, line: Line): boolean {
  const [list = '', index] = line.path;
  const lines = typeof index === 'number' ? change.linesAt(list) : [];
  const moved = lines.filter(({ path }) => path.length === 3 && IDENTITIES.has(path[2]));
  return moved.some(({ path }) => path[1] === index) && lines.some((each) => !isNoise(change, each));
}

const isFalseDiff = (change: ProviderChange, line: Line): boolean =>
  !line.unknown && isNoise(change, line) && !goesWithRealChange(change, line) && !isShifted(change, line);

/** A replacement ends only if nothing but false diffs asks for it. */
function endsReplacement(change: Change, rule: string): boolean {
  const forcing = change.lines.filter((line) => line.forcesReplacement);
  return (
    rule === 'core/cosmetic-replacement' &&
    (change.resource.reason ?? 'replace_because_cannot_update') === 'replace_because_cannot_update' &&
    forcing.every((line) => isExact(line) && isPredicted(change) && change.prediction.idle.has(line))
  );
}

export function commandForPlan(change: Change, rule: string, verdict: Verdict, claim: Claim): FixCommand | undefined {
  const { action, resource } = change;
  // It works on the state of a root module, which a guest that is being imported is not in yet.
  if (!isPredicted(change) || change.plan.form === 'pulumi' || resource.importing) return undefined;
  if (action !== 'update') return endsReplacement(change, rule) ? 'tfpx fix' : undefined;
  if (claim.isUndeclared) return 'tfpx fix --drift';
  if (verdict !== 'noise' || BYSTANDERS.has(rule) || claim.outlastsFix) return undefined;

  const isAllNoise = change.lines.every((line) => isNoise(change, line));
  const ends = RESTARTS.has(rule)
    ? isAllNoise && change.lines.some((line) => isFalseDiff(change, line))
    : claim.lines?.every((line) => isFalseDiff(change, line));
  if (!ends) return undefined;
  // Without --drift, a false diff stays if its update is all that would make a hidden change.
  const hidesChange = isAllNoise && change.prediction.hidden.some(({ key }) => key !== 'bootdisk');
  return hidesChange ? 'tfpx fix --drift' : 'tfpx fix';
}

/** For a guest that has been created. */
export function commandForConfig(
  rule: string,
  { outlastsFix }: Pick<ConfigClaim, 'outlastsFix'>,
): FixCommand | undefined {
  return FALSE_DIFFS.has(rule) && !outlastsFix ? 'tfpx fix' : undefined;
}
