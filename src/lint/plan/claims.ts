import type { Line } from '../../rules/change.ts';
import type { Claim, PlanReporter } from '../../rules/rule.ts';
import { worseImpact, worseVerdict, type Impact, type Verdict } from '../../rules/verdict.ts';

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
  readonly caveats: string[] = [];
  private readonly worst = new Map<Line, Ruling>();

  /** No rule can call an `unmodelled` line noise. */
  constructor(private readonly unmodelled: ReadonlySet<Line> = new Set()) {}

  noise(claim: Claim): void {
    if (this.unmodelled.size === 0) return this.record('noise', claim);
    this.record('noise', { ...claim, lines: claim.lines?.filter((line) => !this.unmodelled.has(line)) });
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

  caveat(text: string): void {
    this.caveats.push(text);
  }

  /** The first of the worst claims on a line. */
  on(line: Line): Ruling | undefined {
    return this.worst.get(line);
  }

  private withdraw(rules: readonly string[], lines: ReadonlySet<Line>): void {
    const isCovered = ({ rule, claim }: Ruling): boolean =>
      rules.includes(rule) && (claim.lines ?? []).every((line) => lines.has(line));
    for (const [line, ruling] of this.worst) if (isCovered(ruling)) this.worst.delete(line);
    this.rulings = this.rulings.filter((ruling) => !isCovered(ruling));
  }

  private record(verdict: Verdict, claim: Claim): void {
    if (claim.lines?.length === 0) return;
    if (claim.supersedes) this.withdraw(claim.supersedes, new Set(claim.lines));
    const ruling = { rule: this.rule, verdict, claim };
    this.rulings.push(ruling);
    for (const line of claim.lines ?? []) {
      const earlier = this.worst.get(line)?.verdict;
      if (!earlier || worseVerdict(earlier, verdict) !== earlier) this.worst.set(line, ruling);
    }
  }
}
