import {
  compareVersions,
  NEWEST_PULUMI_VERSION,
  providerVersion,
  PULUMI_SOURCE,
  RENAMING_VERSION,
} from '../../providers/pulumi/releases.ts';
import {
  AMBIGUOUS_TOKEN,
  classOf,
  ID_PROPERTY,
  isProxmoxToken,
  renameUrn,
  RENAMINGS,
  type Renaming,
} from '../../providers/pulumi/tokens.ts';
import { releaseOf } from '../../providers/releases.ts';
import { integrityProblems, parseStack, providerReference, type Stack } from '../../pulumi/stack.ts';
import { valueAt } from '../../util/attribute-path.ts';
import { stringIn, type JsonObject } from '../../util/json.ts';
import {
  newerReleaseNote,
  remarkOf,
  warningOf,
  withoutRepeats,
  type MigratedResource,
  type Remark,
  type Remarks,
} from '../engine/report.ts';
import { renameInStack } from './rename.ts';

export interface StackMigration extends Remarks {
  text: string;
  /** The oldest release of the provider that the stack names. */
  from: string | undefined;
  resources: MigratedResource[];
  /** By the old URN. */
  newUrns: Map<string, string>;
}

const typeOf = ({ type }: JsonObject): string => stringIn(type) ?? '';

/** The release of each resource's provider, where the stack names it. */
function versionsOf({ resources }: Stack): Map<JsonObject, string | undefined> {
  const inputs = new Map(resources.map((resource) => [providerReference(resource), resource.inputs]));
  const versionOf = (reference = ''): string | undefined =>
    providerVersion(reference, stringIn(valueAt(inputs.get(reference), ['version'])));
  const own = resources.filter((resource) => isProxmoxToken(typeOf(resource)));
  return new Map(own.map((resource) => [resource, versionOf(stringIn(resource.provider))]));
}

/** Whether the one token that both 7.x and 8.x have is of the old kind. Nothing, if the stack does not tell. */
function isAmbiguousTokenOld(versions: Map<JsonObject, string | undefined>): boolean | undefined {
  const others = [...versions.keys()].map(typeOf).filter((type) => type !== AMBIGUOUS_TOKEN);
  const byOthers = new Set(others.map((type) => RENAMINGS.has(type)));
  const answers = new Set(
    [...versions].flatMap(([resource, version]) => {
      if (typeOf(resource) !== AMBIGUOUS_TOKEN) return [];
      if (version) return compareVersions(version, RENAMING_VERSION) < 0;
      return byOthers.size === 1 ? [...byOthers] : [true, false];
    }),
  );
  return answers.size > 1 ? undefined : answers.has(true);
}

function classNote(token: string, { token: renamed, id }: Renaming): Remark {
  const property = id ? `, and its ${id} to ${ID_PROPERTY}` : '';
  return warningOf('pulumi/rename-class', {
    message: `${token} is now ${renamed}.`,
    help: `In the program, change the class ${classOf(token)} to ${classOf(renamed)}${property}.`,
  });
}

const PENDING_OPERATIONS = warningOf('pulumi/pending-operations', {
  message: 'An update was interrupted, so a guest may exist that the stack does not hold. Importing drops that record.',
  help: 'Run "pulumi refresh" with the old provider, then export the stack again.',
});

const UNKNOWN_ACL = remarkOf('pulumi/ambiguous-token', {
  message: `${AMBIGUOUS_TOKEN} means one resource type in 7.x and another in 8.x, and this stack does not say which.`,
  help: 'Run "pulumi up" with a provider that names its version, so that the stack records it, then export again.',
});

/** Carries a stack export to the tokens of pulumi-proxmoxve 8. Its result is only to be used if it has no blockers. */
export function migrateStack(text: string, name: string, target = NEWEST_PULUMI_VERSION): StackMigration {
  const stack = parseStack(text, name);
  const versions = versionsOf(stack);
  const isAclOld = isAmbiguousTokenOld(versions);
  const renamings = new Map([...RENAMINGS].filter(([token]) => token !== AMBIGUOUS_TOKEN || isAclOld));
  const migratedText = renameInStack(text, stack, renamings);
  const migrated = parseStack(migratedText, name);

  const resources = stack.resources.flatMap((resource, index): MigratedResource[] => {
    const address = stringIn(resource.urn) ?? '';
    if (address === migrated.resources[index]?.urn) return [];
    const renaming = renamings.get(typeOf(resource));
    const steps = renaming ? ['pulumi/rename-token'] : ['pulumi/rename-parent'];
    return [{ address, steps: renaming?.id ? [...steps, 'pulumi/rename-id'] : steps, firstUpdateRestarts: false }];
  });
  const problems = integrityProblems(migrated).map(({ urn, problem }) => {
    const help =
      'Pulumi would refuse the import. If an update with 8.x has created a guest a second time, remove the copy; ' +
      'otherwise run "pulumi state repair". Then export the stack again.';
    return remarkOf('pulumi/integrity', { message: problem, help }, { address: urn });
  });
  const types = new Set(stack.resources.map(typeOf));
  const named = [...versions.values()].filter((version) => version !== undefined).sort(compareVersions);
  const newer = [...named.slice(-1), target].flatMap((version) => newerReleaseNote(releaseOf(PULUMI_SOURCE, version)));
  return {
    text: migratedText,
    from: named[0],
    resources,
    newUrns: new Map(resources.map(({ address }) => [address, renameUrn(address, renamings)])),
    blockers: isAclOld === undefined ? [UNKNOWN_ACL, ...problems] : problems,
    notes: [
      ...withoutRepeats(newer),
      ...[...renamings].filter(([token]) => types.has(token)).map(([token, renaming]) => classNote(token, renaming)),
      ...(stack.hasPendingOperations ? [PENDING_OPERATIONS] : []),
    ],
  };
}
