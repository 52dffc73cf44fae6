import type { ProviderVersion } from '../hcl/lock-file.ts';
import { PULUMI_SOURCE } from '../providers/pulumi/releases.ts';
import { providerOfSource, type ProviderName } from '../providers/releases.ts';
import { providerOfType } from '../providers/resource-types.ts';
import type { Output } from '../terraform/plan-text/line-reader.ts';
import { findKnownError, type Owner } from './find.ts';
import type { KnownError } from './known-error.ts';
import { MAX_MESSAGE, MAX_MESSAGE_LINES, oneLine, type LoggedError, type Operation } from './logged-error.ts';
import { isPulumiLog, pulumiErrors } from './pulumi-log.ts';
import { terraformErrors, typeIn } from './terraform-log.ts';

export interface OwnedError extends LoggedError {
  owner: Owner;
  /** The releases that its log names. */
  versions: ProviderVersion[];
}

const VERSION = String.raw`v?(\d{1,3}[._]\d{1,3}[._]\d{1,3}(?:-rc\d{1,3})?)`;
const INSTALLED = new RegExp(
  String.raw`\b(?:(telmate|bpg|thegameprofi)/proxmox[ /]|terraform-provider-(proxmox)_)${VERSION}`,
  'i',
);
const PULUMI_PLUGIN = new RegExp(
  String.raw`(?:provider=proxmox(?:ve)?(?:@| v=)|resource-proxmoxve-|providers:proxmoxve(?:::| \(| +)default_)${VERSION}`,
);

/** How each provider words a failed call. */
const WORDING: Record<ProviderName, RegExp> = {
  bpg: /received an HTTP \d{3} response|failed to (?:perform|decode) HTTP/i,
  telmate: /, error status: |api error: code: \d|^(?:error \w+ (?:VM|LXC container): )?[45]\d\d /,
};
const MENTIONS: Record<ProviderName, RegExp> = {
  bpg: /bpg\/(?:terraform-provider-)?proxmox|proxmox_virtual_environment_/,
  telmate: /telmate\/(?:terraform-provider-)?proxmox|proxmox_vm_qemu|proxmox_lxc/i,
};
const CALLS: [RegExp, Operation][] = [
  [/(?:Qemu|Lxc|vm|container)Create|method=Create/, 'create'],
  [/(?:Qemu|Lxc|vm|container)Update|method=Update/, 'update'],
  [/(?:Qemu|Lxc|vm|container)Delete|method=Delete/, 'delete'],
];

/** Telmate appends the whole request, with its passwords, and PVE repeats the keys that it refuses. */
const withoutRequest = (text: string): string =>
  text.replace(/ ?\(?params: ?(?:map\[|\{).*/, '').replace(/(?<=invalid urlencoded string).*/, '');

function versionIn(line: string): ProviderVersion | undefined {
  const plugin = PULUMI_PLUGIN.exec(line)?.[1];
  if (plugin) return { source: PULUMI_SOURCE, version: plugin.replaceAll('_', '.') };
  const [, namespace, , version] = INSTALLED.exec(line) ?? [];
  // Both plugins have the same file name, but only bpg is before 1.0.
  return version
    ? { source: `${namespace ?? (version.startsWith('0.') ? 'bpg' : 'telmate')}/proxmox`, version }
    : undefined;
}

/** The error's own words count first: another resource in the same log is no reason to blame its provider. */
function ownerOf({ tool, type, source, summary, detail }: LoggedError, ofLog: Owner): Owner {
  if (type && !type.startsWith('proxmox_')) return 'other';
  if (source && !source.toLowerCase().endsWith('proxmox')) return 'other';
  if (tool === 'pulumi') return 'bpg';
  const named = (type && providerOfType(type)) ?? (source && providerOfSource(source));
  if (named) return named;
  if (WORDING.bpg.test(`${summary} ${detail}`)) return 'bpg';
  return ofLog ?? (WORDING.telmate.test(summary) ? 'telmate' : undefined);
}

function ownerOfLog(lines: readonly string[], versions: readonly ProviderVersion[]): Owner {
  const [only, second] = (['telmate', 'bpg'] as const).filter(
    (name) =>
      versions.some(({ source }) => providerOfSource(source) === name) ||
      lines.some((line) => MENTIONS[name].test(line)),
  );
  return second ? undefined : only;
}

/** Adds what the error says of itself, where the log around it is missing. */
function withOwnEvidence(error: LoggedError): LoggedError {
  const [summary, detail] = [withoutRequest(error.summary), withoutRequest(error.detail)];
  const text = `${summary} ${detail} ${error.clues}`;
  const operation = error.operation ?? CALLS.find(([call]) => call.test(text))?.[1];
  const isApplying = operation || /ApplyResourceChange|When applying changes/.test(text);
  const isPlanning = /\.(?:ReadResource|PlanResourceChange|UpgradeResourceState)\b/.test(text);
  return {
    ...error,
    summary,
    // The request may be wrapped over many lines.
    detail: /params: /.test(error.summary) ? '' : detail,
    type: error.type ?? typeIn(error.address),
    operation,
    stage: error.stage ?? (isApplying ? 'apply' : isPlanning ? 'plan' : undefined),
  };
}

/** People paste the message alone. A long text with no `Error:` is something else. */
function excerptIn({ lines, read }: Output, tool: LoggedError['tool']): LoggedError[] {
  const written = lines.filter((line) => line.trim());
  if (read || written.length === 0 || written.length > MAX_MESSAGE_LINES / 4) return [];
  const [error] = terraformErrors({ name: '', lines: ['Error:', ...written] });
  return error ? [{ ...error, tool, form: 'excerpt', summary: oneLine([error.summary]) }] : [];
}

export function knownAs(error: OwnedError): KnownError | undefined {
  return findKnownError(error, error.owner, undefined);
}

/** The errors in a log. Warnings, stalls and excerpts count only where the catalogue knows them. */
export function readErrors(outputs: readonly Output[]): OwnedError[] {
  const all = outputs.flatMap((output) => {
    const isPulumi = isPulumiLog(output.lines);
    const found = isPulumi ? pulumiErrors(output.lines) : [];
    const errors = found.length > 0 ? found : terraformErrors(output);
    if (errors.length === 0) errors.push(...excerptIn(output, isPulumi ? 'pulumi' : 'terraform'));
    if (errors.length === 0) return [];

    const lines = output.lines.filter((line) => /proxmox/i.test(line)).map((line) => line.slice(0, MAX_MESSAGE));
    // An `init -upgrade` names the new release last.
    const versions = [...new Map(lines.flatMap((line) => versionIn(line) ?? []).map((it) => [it.source, it])).values()];
    const ofLog = ownerOfLog(lines, versions);
    return errors
      .map(withOwnEvidence)
      .map((error) => ({ ...error, owner: ownerOf(error, ofLog), versions, unit: output.unit || undefined }))
      .filter((error) => error.form === 'error' || knownAs(error));
  });
  // Terragrunt ends by repeating the errors of its units.
  const ofUnits = new Set(all.filter(({ unit }) => unit).map(({ summary }) => summary));
  return all.filter(({ unit, summary }) => unit || !ofUnits.has(summary));
}
