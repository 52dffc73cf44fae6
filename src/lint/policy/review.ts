import type { Release } from '../../providers/releases.ts';
import { isPredicted } from '../../rules/change.ts';
import { dataOf } from '../../rules/core/destruction.ts';
import { similarValues } from '../../rules/core/similar-values.ts';
import { type Dialect, spell } from '../../rules/phrase.ts';
import { type Verdict, worseVerdict } from '../../rules/verdict.ts';
import type { Line } from '../../terraform/changed-line.ts';
import type { ResourceChange } from '../../terraform/plan.ts';
import { formatPath } from '../../util/attribute-path.ts';
import { Claims, type Ruling } from '../plan/claims.ts';
import { dialectOf, type Judgement, pathOf } from '../plan/judge.ts';
import { isSecretAt } from '../plan/secrets.ts';
import { evidenceOf, type Scope, Subject } from '../plan/subject.ts';
import { unmodelledIn } from '../plan/unmodelled.ts';
import { type Finding, isOnLine, type JudgedLine, type JudgedResource } from '../report.ts';

/** Real only for want of proof. */
const isOpen = ({ rule }: JudgedLine): boolean => rule === null || rule === similarValues.id;

/** One resource's built-in judgement, and what the user's settings add. They can take away no finding of harm. */
export class Review {
  readonly lines: readonly Line[];
  /** One for each release that may have made the plan, or a single one for another provider. */
  readonly subjects: [Subject, ...Subject[]];
  readonly dialect: Dialect;
  findings: Finding[];
  private readonly builtIn: JudgedResource;
  private readonly judged: Map<Line, JudgedLine>;
  private readonly unmodelled: ReadonlySet<Line>;
  private readonly caveats = new Set<string>();

  constructor(
    judgement: Judgement | undefined,
    readonly resource: ResourceChange,
    readonly releases: readonly Release[],
    scope: Scope,
  ) {
    const { address, action } = resource;
    this.builtIn = judgement?.resource ?? {
      address,
      action,
      verdict: 'noise',
      impact: 'none',
      caveats: [],
      changes: [],
    };
    this.findings = [...(judgement?.findings ?? [])];
    const evidence = evidenceOf(resource, releases.length === 0, scope);
    this.lines = evidence.lines;
    this.judged = new Map(this.lines.map((line, at) => [line, this.builtIn.changes[at] as JudgedLine]));
    this.unmodelled = unmodelledIn(resource, this.lines).lines;
    const subjectOf = (release: Release | undefined): Subject => new Subject(evidence, release, scope, new Claims());
    this.subjects = [subjectOf(releases[0]), ...releases.slice(1).map(subjectOf)];
    this.dialect = dialectOf(scope.plan, this.subjects[0].guestKind);
  }

  on(line: Line): JudgedLine {
    return this.judged.get(line) as JudgedLine;
  }

  /** Why the user's word does not make a line noise. */
  objectionTo(line: Line): string | undefined {
    const { verdict, rule } = this.on(line);
    if (verdict === 'noise') return undefined;
    if (line.forcesReplacement) return 'it forces a replacement';
    if (line.unknown || line.inexact) return 'the plan does not show both of its values';
    if (line.sensitive || isSecretAt(line.path, line.after)) return 'it holds a secret';
    if (!isOpen(this.on(line))) return `${rule} has judged it`;
    const changesGuest = (subject: Subject): boolean =>
      isPredicted(subject) ? !subject.prediction.idle.has(line) : dataOf(subject) !== undefined;
    return this.unmodelled.has(line) || this.subjects.some(changesGuest) ? 'it may change the guest' : undefined;
  }

  /** A claim on lines, of which the worst wins. Noise holds only for those that nothing objects to. */
  add({ rule, verdict, claim }: Ruling): void {
    const lines = claim.lines?.filter((line) => verdict !== 'noise' || this.mayBeNoise(line, rule));
    if (lines?.length === 0) return;
    for (const line of lines ?? []) {
      const judged = this.on(line);
      if (isOpen(judged) || worseVerdict(judged.verdict, verdict) !== judged.verdict)
        this.judged.set(line, { ...judged, verdict, rule });
    }
    this.remark({ rule, verdict, claim: { ...claim, lines } });
  }

  /** A finding that leaves the verdicts of its lines as they are. */
  remark({ rule, verdict, claim }: Ruling): void {
    const { address, spellPath = formatPath, location = null } = this.resource;
    const path = pathOf(claim);
    this.findings.push({
      rule,
      verdict,
      address,
      path: path.length > 0 ? spellPath(path) : null,
      message: spell(claim.message, this.dialect),
      help: spell(claim.help, this.dialect),
      ...(claim.hcl && { hcl: claim.hcl }),
      location: this.subjects[0].config?.locate(path.length > 0 ? path : (claim.lines?.[0]?.path ?? [])) ?? location,
    });
  }

  caveat(text: string): void {
    this.caveats.add(text);
  }

  result(): Judgement | undefined {
    const { builtIn } = this;
    const changes = [...this.judged.values()];
    // That rule only says that it cannot tell, and the user can.
    const isSettled = (finding: Finding): boolean =>
      finding.rule === similarValues.id &&
      builtIn.changes.every((line, at) => !isOnLine(finding, line) || changes[at]?.verdict === 'noise');
    const findings = this.findings.filter((finding) => !isSettled(finding));
    if (builtIn.action === 'no-op' && findings.length === 0) return undefined;
    const start: Verdict = builtIn.action === 'update' && changes.length > 0 ? 'noise' : builtIn.verdict;
    const verdict = [...changes, ...findings].map((each) => each.verdict).reduce(worseVerdict, start);
    // What an update does to a guest is the prediction's to say.
    const isIdle = verdict === 'noise' && builtIn.verdict !== 'noise' && !this.subjects[0].guestKind;
    const impact = isIdle && builtIn.impact === 'change' && !this.resource.trimmed ? 'none' : builtIn.impact;
    return {
      resource: { ...builtIn, verdict, impact, caveats: [...builtIn.caveats, ...this.caveats], changes },
      findings,
    };
  }

  private mayBeNoise(line: Line, rule: string): boolean {
    const objection = this.objectionTo(line);
    if (objection) this.caveat(`${rule} does not make ${this.on(line).path || 'it'} noise: ${objection}.`);
    return !objection;
  }
}
