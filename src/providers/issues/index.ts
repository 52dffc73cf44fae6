import { groupBy } from '../../util/group.ts';
import { longNameOf } from '../bpg/type-names.ts';
import type { Release } from '../releases.ts';
import { isIn, isUpTo } from '../span.ts';
import { TELMATE_VERSIONS } from '../telmate/releases.ts';
import { BPG_CLUSTER_ISSUES } from './bpg-cluster.ts';
import { BPG_CONTAINER_ISSUES } from './bpg-containers.ts';
import { BPG_VM_ISSUES } from './bpg-vms.ts';
import type { Issue } from './issue.ts';
import { TELMATE_ISSUES } from './telmate.ts';

export const ISSUES: readonly Issue[] = [
  ...BPG_VM_ISSUES,
  ...BPG_CONTAINER_ISSUES,
  ...BPG_CLUSTER_ISSUES,
  ...TELMATE_ISSUES,
];

const BY_TYPE = groupBy(
  ISSUES.flatMap((issue) => issue.types.map((type) => ({ type, issue }))),
  ({ type }) => type,
);

export function issuesOf(type: string, release: Release): Issue[] {
  const entries = BY_TYPE.get(type) ?? BY_TYPE.get(longNameOf(type) ?? type) ?? [];
  return entries.map(({ issue }) => issue).filter(({ releases }) => isIn(release, releases));
}

/** The first release without an issue. Only Telmate's spans name their last release. */
export function fixOf({ fixedIn, releases: { before, upTo } }: Issue): string | undefined {
  if (fixedIn !== undefined) return fixedIn ?? undefined;
  return upTo ? TELMATE_VERSIONS.find((version) => !isUpTo({ version }, upTo)) : before;
}
