import type { Release } from '../../providers/releases.ts';
import { withoutAskingAgain } from '../../pve/facts.ts';
import { worseImpact, type Impact } from '../../pve/impact.ts';
import { isPredicted, type Change, type ProviderChange } from '../../rules/change.ts';
import { sensitivityOnly } from '../../rules/core/sensitivity-only.ts';
import { commandForPlan } from '../../rules/fix-command.ts';
import { RULES } from '../../rules/index.ts';
import { spell, TERRAFORM, type Dialect } from '../../rules/phrase.ts';
import { pulumiDialect } from '../../rules/pulumi/dialect.ts';
import type { Claim } from '../../rules/rule.ts';
import { worseVerdict } from '../../rules/verdict.ts';
import type { Line } from '../../terraform/changed-line.ts';
import type { Plan } from '../../terraform/plan.ts';
import { formatPath, isWithin, type AttributePath } from '../../util/attribute-path.ts';
import { fixedInField } from '../fixed-in.ts';
import type { Finding, JudgedLine, JudgedResource } from '../report.ts';
import { Claims, type Ruling } from './claims.ts';
import { effectsOf } from './effects.ts';
import { acrossReleases } from './range.ts';
import type { Candidates } from './releases.ts';
import { rulesFor, stageOf } from './rule-index.ts';
import { Subject, type Evidence, type Scope } from './subject.ts';
import { unmodelledIn, type Unmodelled } from './unmodelled.ts';

export interface Judgement {
  resource: JudgedResource;
  findings: Finding[];
}

type LineVerdict = Pick<JudgedLine, 'path' | 'verdict' | 'rule'>;

interface UnplacedFinding extends Omit<Finding, 'address' | 'location'> {
  /** The argument that its location is that of. */
  place: AttributePath;
}

/** What is said of a change, without what names its resource, so that it may hold for others too. */
export interface Assessment extends Pick<JudgedResource, 'verdict' | 'impact' | 'caveats' | 'effects'> {
  /** One for each line. */
  changes: LineVerdict[];
  findings: UnplacedFinding[];
}

const RULE_FIXES = new Map(RULES.map(({ id, fixedIn }) => [id, fixedIn]));

const NO_FACTS =
  'The guest facts do not include this guest, so it was judged by the plan alone. --from-api reads every guest that the plan changes.';

const onlyMarksDiffer = (rulings: Ruling[]): boolean => rulings.some(({ rule }) => rule === sensitivityOnly.id);

/** What the action alone does, before any rule adds to it. */
function plainImpact(subject: Subject, claims: Claims): Impact {
  const { action, lines } = subject;
  if (action === 'no-op' || action === 'read' || action === 'forget') return 'none';
  if (action !== 'update') return 'change';
  if (onlyMarksDiffer(claims.rulings)) return 'none';
  if (isPredicted(subject)) return subject.prediction.impact;
  return lines.length > 0 && lines.every((line) => subject.verdictOf(line) === 'noise') ? 'none' : 'change';
}

/** Noise only where proved: a line of a guest must leave it as it is, or be a value that is not known yet. */
function mayBeNoise(subject: Change, line: Line): boolean {
  return !isPredicted(subject) || line.unknown || subject.prediction.idle.has(line);
}

function runRules(evidence: Evidence, unmodelled: Unmodelled, release: Release | undefined, scope: Scope): Subject {
  const { resource } = evidence;
  const claims = new Claims((line) => !unmodelled.lines.has(line) && mayBeNoise(subject, line));
  const subject: Subject = new Subject(evidence, release, scope, claims);
  let stage = 0;
  for (const rule of rulesFor(resource.type, resource.action, release, subject.touched)) {
    if (stageOf(rule) !== stage) claims.endStage();
    claims.rule = rule.id;
    stage = stageOf(rule);
    // A provider's rule is only selected under one of its releases.
    rule.checkPlan?.(subject as ProviderChange, claims);
  }
  claims.endStage();
  claims.impact(plainImpact(subject, claims));
  if (unmodelled.lines.size > 0) claims.impact('change');
  if (scope.facts && resource.action === 'update' && isPredicted(subject) && !subject.facts) claims.caveat(NO_FACTS);
  return subject;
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

export function pathOf({ path, lines = [] }: Claim): AttributePath {
  if (path) return path;
  let shared = lines[0]?.path ?? [];
  for (const line of lines) while (!isWithin(line.path, shared)) shared = shared.slice(0, -1);
  return shared;
}

/** Drops a claim that worse ones have overruled on every line, and says nothing twice for two releases. */
function standingRulings(runs: Claims[], releases: readonly Release[]): Ruling[] {
  const stands = ({ verdict, claim }: Ruling): boolean =>
    claim.lines?.some((line) => rulingOn(line, runs)?.verdict === verdict) ?? true;
  const keyOf = ({ rule, verdict, claim }: Ruling): string => `${rule} ${verdict} ${pathOf(claim).join()}`;
  const standing = runs.map(({ rulings }) => rulings.filter(stands));
  return acrossReleases(standing, releases, keyOf, (ruling, qualify) => {
    return { ...ruling, claim: { ...ruling.claim, message: qualify(ruling.claim.message) } };
  });
}

/** The release that ends a finding. Of several candidates, the newest that has the finding decides. */
function fixOf(rule: string, claim: Claim, subjects: Subject[], dialect: Dialect): Pick<Finding, 'fixedIn'> {
  const place = pathOf(claim).join();
  const isAlike = (ruling: Ruling): boolean =>
    subjects.length > 1 ? ruling.rule === rule && pathOf(ruling.claim).join() === place : ruling.claim === claim;
  const newest = subjects.findLast(({ claims }) => claims.rulings.some(isAlike));
  const version = newest?.claims.rulings.find(isAlike)?.claim.fixedIn ?? RULE_FIXES.get(rule);
  return fixedInField(version, newest?.release, dialect);
}

export const dialectOf = ({ form }: Plan, kind?: Change['guestKind']): Dialect =>
  form === 'pulumi' ? pulumiDialect(kind) : TERRAFORM;

/** Judges a change under each release, and keeps the worst. A resource that nothing happens to gives nothing. */
export function assess(evidence: Evidence, candidates: Candidates, scope: Scope): Assessment | undefined {
  const { releases } = candidates;
  const { resource, lines } = evidence;
  const { action, spellPath = formatPath } = resource;
  const unmodelled = unmodelledIn(resource, lines);
  const subjects = (releases.length > 0 ? releases : [undefined]).map((release) =>
    runRules(evidence, unmodelled, release, scope),
  );
  const runs = subjects.map(({ claims }) => claims);
  const rulings = standingRulings(runs, releases);
  if (action === 'no-op' && rulings.length === 0) return undefined;

  const impact = runs.map((run) => run.worstImpact).reduce(worseImpact);
  const worst = subjects.findLast(({ claims }) => claims.worstImpact === impact) as Subject;
  const dialect = dialectOf(scope.plan, worst.guestKind);
  const changes = lines.map((line): LineVerdict => {
    const ruling = rulingOn(line, runs);
    return { path: spellPath(line.path), verdict: ruling?.verdict ?? 'real', rule: ruling?.rule ?? null };
  });
  const findings = rulings.map(({ rule, verdict, claim }): UnplacedFinding => {
    const [path, fixCommand] = [pathOf(claim), commandForPlan(worst, rule, verdict, claim)];
    return {
      rule,
      verdict,
      path: path.length > 0 ? spellPath(path) : null,
      message: spell(claim.message, dialect),
      help: spell(claim.help, dialect),
      hcl: claim.hcl,
      fixCommand,
      place: [...(path.length > 0 ? path : (claim.lines?.[0]?.path ?? path))],
      ...fixOf(rule, claim, subjects, dialect),
    };
  });

  const judged = [...changes, ...findings].map(({ verdict }) => verdict);
  // An update that shows no difference has a cause that the plan leaves out.
  const startsAsNoise = action === 'update' ? lines.length > 0 || onlyMarksDiffer(rulings) : action === 'no-op';
  const said = runs.map((run) => [...new Set(run.caveats.map((text) => spell(text, dialect)))]);
  const caveats = acrossReleases(said, releases, String, (text, qualify) => spell(qualify(text), dialect)).map((text) =>
    withoutAskingAgain(text, scope.facts),
  );
  return {
    verdict: judged.reduce(worseVerdict, startsAsNoise ? 'noise' : 'real'),
    impact,
    caveats: [...caveats, ...unmodelled.caveats, ...candidates.caveats],
    changes,
    ...(action === 'update' &&
      isPredicted(worst) && { effects: lines.length > 0 ? effectsOf(worst, scope.secrets) : [] }),
    findings,
  };
}
