import type { Step } from '../../pulumi/preview.ts';
import { valueAt } from '../../util/attribute-path.ts';
import { objectsIn, stringIn } from '../../util/json.ts';
import { isIn, type Span } from '../span.ts';
import { ASSUMED, compareVersions, providerVersion, PULUMI_VERSIONS } from './releases.ts';
import { AMBIGUOUS_TOKEN, isProxmoxToken, RENAMINGS } from './tokens.ts';

const PROVIDER_TYPE = 'pulumi:providers:proxmoxve';

/** The releases that the preview names. While a stack moves from one to another, the newest does the work. */
export function namedVersions(steps: readonly Step[]): string[] {
  const versions = steps
    .filter(({ op }) => op !== 'refresh')
    .flatMap(({ type, provider = '', after }) => {
      return providerVersion(provider, type === PROVIDER_TYPE ? stringIn(after?.version) : undefined) ?? [];
    });
  return [...new Set(versions)].sort(compareVersions).slice(-1);
}

const versionsIn = (span: Span): string[] => PULUMI_VERSIONS.filter((version) => isIn({ version }, span));

/** Until 7.0.0, the phantom drive is a disabled one. */
function addsDisabledDrive({ op, before, after }: Step): boolean {
  const drive = op === 'update' && !before?.cdrom ? after?.cdrom : undefined;
  return valueAt(drive, ['enabled']) === false && valueAt(drive, ['fileId']) === '';
}

/** Until 6.1.0, the phantom speed has no limits on operations. */
function hasShortSpeed({ after }: Step): boolean {
  return objectsIn(after?.disks).some(
    ({ speed }) => valueAt(speed, ['read']) === 0 && valueAt(speed, ['iopsRead']) === undefined,
  );
}

/** The releases to assume where none is named, going by the tokens and by the shape of the phantoms. */
export function possibleVersions(steps: readonly Step[]): string[] {
  const isRenamed = steps.some(({ type }) => isProxmoxToken(type) && type !== AMBIGUOUS_TOKEN && !RENAMINGS.has(type));
  if (isRenamed) return versionsIn(ASSUMED.newTokens);
  const old = steps.filter(addsDisabledDrive);
  if (old.length === 0) return versionsIn(ASSUMED.oldTokens);
  return versionsIn(old.every(hasShortSpeed) ? ASSUMED.shortSpeed : ASSUMED.disabledDrive);
}
