import type { ProviderName } from '../../providers/releases.ts';
import { rejectedArgument } from '../../rules/core/rejected-argument.ts';
import { oldSyntax } from '../../rules/telmate/old-syntax.ts';
import { listOf } from '../../rules/wording.ts';
import type { InstanceFinding } from './check.ts';

const MOST_PATHS = 8;

const isRejection = ({ finding: { rule, path, verdict } }: InstanceFinding): boolean =>
  [rejectedArgument.id, oldSyntax.id].includes(rule) && verdict === 'hazard' && path !== null;

/**
 * HCL that pins no release and fits none has one fault, however many arguments show it. The false diffs of a release
 * that cannot plan it are left out too.
 */
export function withOneForOldSyntax(found: InstanceFinding[], provider: ProviderName): InstanceFinding[] {
  const rejected = found.filter(isRejection);
  const paths = [...new Set(rejected.map(({ finding }) => finding.path as string))];
  const [first] = rejected;
  if (!first || paths.length < 2) return found;
  const addresses = new Set(rejected.map(({ finding }) => finding.address as string));
  const finding = {
    ...first.finding,
    message:
      `No release of ${provider}/proxmox is pinned, and the one that fits this HCL best rejects ${listOf(paths, MOST_PATHS)} ` +
      `in ${listOf([...addresses])}. It was probably written for an older release.`,
    help:
      'Pin the release that it was written for in required_providers. Then tfpx upgrade can convert it, and ' +
      `--provider ${provider}/proxmox@VERSION lists each argument that a release rejects.`,
  };
  const others = found.filter(
    (each) =>
      !isRejection(each) && !(each.finding.verdict === 'noise' && addresses.has(each.finding.address as string)),
  );
  return [{ ...first, finding }, ...others];
}
