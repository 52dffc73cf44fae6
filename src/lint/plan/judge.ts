import { withoutAskingAgain } from '../../pve/facts.ts';
import type { Release } from '../../providers/releases.ts';
import type { Line, ProviderChange } from '../../rules/change.ts';
import { sensitivityOnly } from '../../rules/core/sensitivity-only.ts';
import { claimForPulumi, inPulumiTerms } from '../../rules/pulumi/wording.ts';
import type { Claim } from '../../rules/rule.ts';
import { worseImpact, worseVerdict, type Impact } from '../../rules/verdict.ts';
import type { ResourceChange } from '../../terraform/plan.ts';
import { formatPath, isWithin, type AttributePath } from '../../util/attribute-path.ts';
import type { Finding, JudgedLine, JudgedResource } from '../report.ts';
import { Claims, type Ruling } from './claims.ts';
import { changedLines } from './lines.ts';
import type { Candidates } from './releases.ts';
import { rulesFor } from './rule-index.ts';
import { Subject, type Evidence, type Scope } from './subject.ts';
import { unmodelledIn, type Unmodelled } from './unmodelled.ts';

export interface Judgement {
  resource: JudgedResource;
  findings: Finding[];
}

const NO_FACTS =
  'The guest facts do not include this guest, so it was judged by the plan alone. --from-api reads every guest that the plan changes.';

const onlyMarksDiffer = (rulings: Ruling[]): boolean => rulings.some(({ rule }) => rule === sensitivityOnly.id);

/** What the action alone does, before any rule adds to it. */
function plainImpact(subject: Subject, claims: Claims): Impact {
  const { action, provider, lines } = subject;
  if (action === 'no-op' || action === 'read' || action === 'forget') return 'none';
  if (action !== 'update') return 'change';
  if (onlyMarksDiffer(claims.rulings)) return 'none';
  if (provider) return provider.impactOfUpdate(subject as ProviderChange);
  return lines.length > 0 && lines.every((line) => subject.verdictOf(line) === 'noise') ? 'none' : 'change';
}

function runRules(evidence: Evidence, unmodelled: Unmodelled, release: Release | undefined, scope: Scope): Claims {
  const { resource } = evidence;
  const claims = new Claims(unmodelled.lines);
  const subject = new Subject(evidence, release, scope, claims);
  for (const rule of rulesFor(resource.type, resource.action, release, subject.touched)) {
    claims.rule = rule.id;
    // A provider's rule is only selected under one of its releases.
    rule.checkPlan?.(subject as ProviderChange, claims);
  }
  claims.impact(plainImpact(subject, claims));
  if (unmodelled.lines.size > 0) claims.impact('change');
  if (scope.facts && resource.action === 'update' && subject.provider && !subject.facts) claims.caveat(NO_FACTS);
  return claims;
}

/** The worst ruling over all releases. A line is noise only if it is noise in every one. */
function rulingOn(line: Line, runs: Claims[]): Ruling | undefined {
  let worst: Ruling | undefined;
  let unclaimed = false;
  for (const run of runs) {
    const ruling = run.on(line);
    if (!ruling) unclaimed = true;
    else if (!worst || worseVerdict(worst.verdict, ruling.verdict) !== worst.verdict) worst = ruling;
  }
  return unclaimed && worst?.verdict === 'noise' ? undefined : worst;
}

function pathOf({ path, lines = [] }: Claim): AttributePath {
  if (path) return path;
  let shared = lines[0]?.path ?? [];
  for (const line of lines) while (!isWithin(line.path, shared)) shared = shared.slice(0, -1);
  return shared;
}

/** Drops a claim that worse ones have overruled on every line, and says nothing twice for two releases. */
function standingRulings(runs: Claims[]): Ruling[] {
  const said = new Set<string>();
  return runs.flatMap((run) => {
    const standing = run.rulings.filter(({ verdict, claim }) => {
      return claim.lines?.some((line) => rulingOn(line, runs)?.verdict === verdict) ?? true;
    });
    if (runs.length === 1) return standing;
    const keyOf = ({ rule, verdict, claim }: Ruling): string => `${rule} ${verdict} ${pathOf(claim).join()}`;
    const fresh = standing.filter((ruling) => !said.has(keyOf(ruling)));
    for (const ruling of fresh) said.add(keyOf(ruling));
    return fresh;
  });
}

/** Judges a change under each release, and keeps the worst. A resource that nothing happens to gives nothing. */
export function judge(resource: ResourceChange, candidates: Candidates, scope: Scope): Judgement | undefined {
  const { releases } = candidates;
  const { address, action } = resource;
  const { spellPath = formatPath } = resource;
  const isPulumi = scope.plan.form === 'pulumi';
  const lines = changedLines(resource, releases.length === 0);
  const config = scope.configOf?.(address);
  const unmodelled = unmodelledIn(resource, lines);
  const runs = (releases.length > 0 ? releases : [undefined]).map((release) =>
    runRules({ resource, lines, config }, unmodelled, release, scope),
  );
  const rulings = standingRulings(runs);
  if (action === 'no-op' && rulings.length === 0) return undefined;

  const changes = lines.map((line): JudgedLine => {
    const ruling = rulingOn(line, runs);
    return { path: spellPath(line.path), verdict: ruling?.verdict ?? 'real', rule: ruling?.rule ?? null };
  });
  const findings = rulings.map(({ rule, verdict, claim }): Finding => {
    const { message, help } = isPulumi ? claimForPulumi(rule, claim, resource) : claim;
    const path = pathOf(claim);
    const place = path.length > 0 ? path : (claim.lines?.[0]?.path ?? path);
    return {
      rule,
      verdict,
      address,
      path: path.length > 0 ? spellPath(path) : null,
      message,
      help,
      location: config?.locate(place) ?? resource.location ?? null,
    };
  });

  const judged = [...changes, ...findings].map(({ verdict }) => verdict);
  // An update that shows no difference has a cause that the plan leaves out.
  const mayBeNoise = action === 'update' ? lines.length > 0 || onlyMarksDiffer(rulings) : action === 'no-op';
  const caveats = [...new Set(runs.flatMap((run) => run.caveats))]
    .map((text) => withoutAskingAgain(text, scope.facts))
    .map((text) => (isPulumi ? inPulumiTerms(text, resource) : text));
  return {
    resource: {
      address,
      action,
      verdict: judged.reduce(worseVerdict, mayBeNoise ? 'noise' : 'real'),
      impact: runs.map((run) => run.worstImpact).reduce(worseImpact),
      caveats: [...caveats, ...unmodelled.caveats, ...candidates.caveats],
      changes,
    },
    findings,
  };
}
