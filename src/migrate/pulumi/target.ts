import { compareVersions, NEWEST_PULUMI_VERSION, RENAMING_VERSION } from '../../providers/pulumi/releases.ts';
import { InputError } from '../../util/errors.ts';

const TARGET = /^(?:muhlba91\/)?proxmoxve(?:@v?(.*))?$/i;

/** The release of pulumi-proxmoxve that `--to` names, or nothing if it names another provider. */
export function stackTargetOf(text: string): string | undefined {
  const match = TARGET.exec(text.trim());
  if (!match) return undefined;
  const version = match[1] ?? NEWEST_PULUMI_VERSION;
  const isVersion = /^\d+\.\d+\.\d+$/.test(version);
  // Every known release from 8.0.0 has the same tokens.
  if (isVersion && compareVersions(version, RENAMING_VERSION) >= 0) return version;
  const reason = isVersion ? `A stack needs no edit for a release before ${RENAMING_VERSION}` : 'That is not a release';
  throw new InputError(`--to ${text} is not a target. ${reason}. Choose proxmoxve@${NEWEST_PULUMI_VERSION}.`);
}
