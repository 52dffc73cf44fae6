import { formatRelease, type ProviderName, type Release } from '../providers/releases.ts';
import { guestKindOf } from '../providers/resource-types.ts';
import { spell, TERRAFORM, type Dialect } from '../rules/phrase.ts';
import { pulumiDialect } from '../rules/pulumi/dialect.ts';
import { groupBy } from '../util/group.ts';
import type { Location } from '../util/location.ts';
import { maskName } from '../util/masker.ts';
import type { DiagnosedError, Diagnosis } from './diagnosis.ts';
import { findKnownError, findVariants, type Owner } from './find.ts';
import type { KnownError, Variant } from './known-error.ts';
import { leftBy } from './leftovers.ts';
import type { Stage } from './logged-error.ts';
import { quote } from './quote.ts';
import type { OwnedError } from './read-log.ts';
import { adviseUpgrade, describeSpan, releaseAfter } from './releases.ts';

/** What the flags and the root module tell about an error. */
export interface ExpressionContext {
  releaseOf(provider: ProviderName, error: OwnedError): Release | undefined;
  /** The line of the first of some arguments that is set, or else the one in the log. */
  locate(error: OwnedError, paths: readonly string[]): Location | undefined;
}

interface Matched {
  error: OwnedError;
  release?: Release;
  known?: KnownError;
  certain?: Variant;
  possible: Variant[];
}

const STAGES: readonly Stage[] = ['init', 'validate', 'plan', 'destroy', 'apply'];

function match(logged: OwnedError, surroundings: ExpressionContext): Matched {
  const candidates = (['telmate', 'bpg'] as const).filter((name) => !logged.owner || logged.owner === name);
  const releases = candidates.flatMap((name) => surroundings.releaseOf(name, logged) ?? []);
  const release = releases.length === 1 ? releases[0] : undefined;
  const owner: Owner = logged.owner ?? release?.provider;
  const known = findKnownError(logged, owner, release);
  const stage = logged.stage ?? known?.stage;
  const error = { ...logged, stage, owner };
  return { error, release, known, ...(known ? findVariants(known, error, owner, release) : { possible: [] }) };
}

/** A variant's cause and fix go together, so it takes those of the error only if it has no cause of its own. */
function advice(
  known: KnownError,
  variant: Variant | undefined,
  dialect: Dialect,
): { cause: string; fix: string; fixedIn?: string } {
  const { provider, releases, mayOutlast } = variant?.releases ? variant : known;
  const fixed =
    releases && !mayOutlast && provider && provider !== 'any' ? releaseAfter(provider, releases) : undefined;
  const steps = [fixed && adviseUpgrade(fixed), variant?.cause ? variant.fix : (variant?.fix ?? known.fix)];
  return {
    cause: spell(variant?.cause ?? known.cause, dialect),
    fix: steps.flatMap((step) => (step ? spell(step, dialect) : [])).join(' '),
    ...(fixed && { fixedIn: formatRelease(fixed) }),
  };
}

function describe([first, ...repeats]: [Matched, ...Matched[]], surroundings: ExpressionContext): DiagnosedError {
  const { error, release, known, certain, possible } = first;
  const dialect = error.tool === 'pulumi' ? pulumiDialect(guestKindOf(error.type ?? '')) : TERRAFORM;
  const addresses = [...new Set([first, ...repeats].flatMap((it) => it.error.address ?? []))].map(maskName);
  const left = leftBy(
    error,
    certain?.left ?? known?.left ?? 'unknown',
    addresses.length === 1 ? addresses[0] : undefined,
  );
  return {
    id: known?.id ?? null,
    severity: error.form === 'warning' ? 'warning' : 'error',
    message: quote(error, known),
    addresses,
    ...(error.unit && { unit: error.unit }),
    stage: error.stage ?? null,
    release: release ? formatRelease(release) : null,
    location: surroundings.locate(error, certain?.at ?? known?.at ?? []) ?? null,
    ...(known ? advice(known, certain, dialect) : { cause: null, fix: null }),
    left: { kind: left.kind, text: spell(left.text, dialect) },
    byRelease: possible.flatMap((variant) =>
      known && variant.provider && variant.releases
        ? { releases: describeSpan(variant.provider, variant.releases), ...advice(known, variant, dialect) }
        : [],
    ),
    ...(known?.report &&
      known.report.provider === (error.owner ?? known.report.provider) && { report: known.report.url }),
  };
}

/** A debug log, and Pulumi's, say an error once as it happens and again in full at the end. */
function withoutEchoes(errors: readonly OwnedError[]): OwnedError[] {
  const keyOf = ({ unit, address, location, summary }: OwnedError): string =>
    JSON.stringify([unit, address ?? location, summary]);
  return [...groupBy(errors, keyOf).values()].flatMap((same) => {
    const full = same.filter(({ detail, location }) => detail || location);
    return full.length > 0 ? full : same.slice(-1);
  });
}

/** Errors are alike if they differ only in their resource and in numbers, such as a guest's id. */
function likenessOf({ error, known }: Matched): string {
  const { unit, form, stage, operation, isReplacement, owner, address, summary, detail } = error;
  const words = `${summary} ${detail}`.replaceAll(address ?? '\n', '').replace(/UPID:\S+|\d+/g, '0');
  const isOneCrash = summary.startsWith('panic: ');
  return JSON.stringify([known?.id, unit, form, stage, operation, isReplacement, owner, isOneCrash ? summary : words]);
}

export function diagnoseErrors(logged: readonly OwnedError[], surroundings: ExpressionContext): Diagnosis {
  const matches = withoutEchoes(logged)
    .map((error) => match(error, surroundings))
    .filter(({ error, known }) => known || error.form === 'error');
  const errors = [...groupBy(matches, likenessOf).values()]
    .map((group) => describe(group as [Matched, ...Matched[]], surroundings))
    .sort((one, other) => Number(one.severity === 'warning') - Number(other.severity === 'warning'));
  const failures = errors.filter(({ severity }) => severity === 'error');
  const known = failures.filter(({ id }) => id).length;
  return {
    formatVersion: 1,
    tool: logged[0]?.tool ?? 'terraform',
    stage: STAGES.findLast((stage) => errors.some((error) => error.stage === stage)) ?? null,
    errors,
    summary: { known, unknown: failures.length - known },
  };
}
