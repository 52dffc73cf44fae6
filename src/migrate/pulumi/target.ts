import { compareVersions, PULUMI_VERSIONS, RENAMING_VERSION } from '../../proxmox/pulumi/releases.ts';
import { InputError } from '../../util/errors.ts';

const TARGET = /^(?:muhlba91\/)?proxmoxve(?:@v?(.*))?$/i;

/** The release of pulumi-proxmoxve that `--to` names, or nothing if it names another provider. */
export function stackTargetOf(text: string): string | undefined {
  const match = TARGET.exec(text.trim());
  const version = match ? (match[1] ?? PULUMI_VERSIONS.at(-1)) : undefined;
  // Every release of 8 has the same tokens.
  if (version === undefined || /^8\.\d+\.\d+$/.test(version)) return version;
  const isOlder = compareVersions(version, RENAMING_VERSION) < 0;
  const reason = isOlder
    ? 'A stack needs no edit for a release before 8.0.0'
    : 'tfpx knows the tokens of release 8 only';
  throw new InputError(`--to ${text} is not a target. ${reason}. Choose proxmoxve@${PULUMI_VERSIONS.at(-1)}.`);
}
