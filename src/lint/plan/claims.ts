import { worseImpact, type Impact } from '../../pve/impact.ts';
import type { Phrase } from '../../rules/phrase.ts';
import type { Claim, PlanReporter } from '../../rules/rule.ts';
import { worseVerdict, type Verdict } from '../../rules/verdict.ts';
import type { Line } from '../../terraform/changed-line.ts';

export interface Ruling {
  rule: string;
  verdict: Verdict;
  claim: Claim;
}

/** Collects what the rules say of one change under one release. */
export class Claims implements PlanReporter {
  /** The rule that is running. */
  rule = '';
  worstImpact: Impact = 'none';
  rulings: Ruling[] = [];
  readonly caveats: Phrase[] = [];
  private readonly worst = new Map<Line, Ruling>();

  /** The rulings of the stages that have ended. */
  private settled = 0;
  hasHazard = false;

  /** No rule can call a line noise that `mayBeNoise` denies. */
  constructor(private readonly mayBeNoise: (line: Line) => boolean = () => true) {}

  noise(claim: Claim): void {
    const { lines } = claim;
    this.record(
      'noise',
      !lines || lines.every(this.mayBeNoise) ? claim : { ...claim, lines: lines.filter(this.mayBeNoise) },
    );
  }

  real(claim: Claim): void {
    this.record('real', claim);
  }

  hazard(claim: Claim): void {
    this.record('hazard', claim);
  }

  impact(impact: Impact): void {
    this.worstImpact = worseImpact(this.worstImpact, impact);
  }

  caveat(text: Phrase): void {
    this.caveats.push(text);
  }

  /** The first of the worst claims on a line. */
  on(line: Line): Ruling | undefined {
    return this.worst.get(line);
  }

  /** Shows the rules that follow what has been claimed so far. */
  endStage(): void {
    for (const ruling of this.rulings.slice(this.settled)) {
      const { supersedes, lines = [] } = ruling.claim;
      if (supersedes) this.withdraw(supersedes, new Set(lines));
      this.hasHazard ||= ruling.verdict === 'hazard';
      for (const line of lines) {
        const earlier = this.worst.get(line)?.verdict;
        if (!earlier || worseVerdict(earlier, ruling.verdict) !== earlier) this.worst.set(line, ruling);
      }
    }
    this.settled = this.rulings.length;
  }

  private withdraw(rules: readonly string[], lines: ReadonlySet<Line>): void {
    const isCovered = ({ rule, claim }: Ruling): boolean =>
      rules.includes(rule) && (claim.lines ?? []).every((line) => lines.has(line));
    for (const [line, ruling] of this.worst) if (isCovered(ruling)) this.worst.delete(line);
    this.rulings = this.rulings.filter((ruling) => !isCovered(ruling));
  }

  private record(verdict: Verdict, claim: Claim): void {
    if (claim.lines?.length !== 0) this.rulings.push({ rule: this.rule, verdict, claim });
  }
}
