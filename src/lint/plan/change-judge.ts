import type { Side } from '../../rules/change.ts';
import { OWN_ADDRESS } from '../../rules/phrase.ts';
import type { Line } from '../../terraform/changed-line.ts';
import { marksAt } from '../../terraform/marks.ts';
import type { ResourceChange } from '../../terraform/plan.ts';
import { exactDigits } from '../../util/exact-json.ts';
import type { Json } from '../../util/json.ts';
import { remembered } from '../../util/memo.ts';
import { ReadCache } from '../../util/read-cache.ts';
import { MASK } from '../../util/secrets.ts';
import { shellWord } from '../../util/shell.ts';
import type { Finding, JudgedLine, JudgedResource } from '../report.ts';
import { assess, type Assessment, type Judgement } from './judge.ts';
import { NOT_YET_KNOWN } from './secrets.ts';
import type { Candidates } from './releases.ts';
import { underOtherNames } from './renamed.ts';
import { evidenceOf, type Evidence, type Scope } from './subject.ts';

/** The lines of the last change of some kind, and what the report has for them. */
interface LastLines {
  lines: readonly Line[];
  judged: readonly JudgedLine[];
}

function isSameLine(one: Line, other: Line): boolean {
  const { path } = one;
  if (one.before !== other.before || one.after !== other.after || path.length !== other.path.length) return false;
  for (let at = 0; at < path.length; at++) if (path[at] !== other.path[at]) return false;
  return (
    one.unknown === other.unknown &&
    one.sensitive === other.sensitive &&
    one.forcesReplacement === other.forcesReplacement &&
    one.inexact === other.inexact
  );
}

/**
 * Judges the changes of one provider, in one pass over a plan. Changes that are the same wherever the rules and the
 * prediction read them, but for their identities, share one assessment. The address, the locations and the values of
 * the lines are always their own.
 */
export class ChangeJudge {
  private readonly foreign: boolean;
  // The scope's secrets do grow. If that would change an assessment, `lintPlan` makes another pass.
  private readonly assessments: ReadCache<Evidence, Assessment | undefined>;
  /** Most lines of a large plan repeat. One object for each is compared, kept and masked once. */
  private readonly last = new Map<string, LastLines>();

  constructor(
    readonly candidates: Candidates,
    private readonly scope: Scope,
  ) {
    this.foreign = candidates.releases.length === 0;
    this.assessments = new ReadCache(
      (evidence) => assess(evidence, candidates, scope),
      (run) => underOtherNames(run, candidates, scope),
    );
  }

  /** A resource that nothing happens to gives nothing. */
  judge(resource: ResourceChange): Judgement | undefined {
    const own = evidenceOf(resource, this.foreign, this.scope);
    const kind = `${resource.type} ${resource.action} ${own.lines.length}`;
    const last = remembered(this.last, kind, () => ({ lines: [], judged: [] }));
    const lines = own.lines.map((line, at) => {
      const earlier = last.lines[at];
      return earlier && isSameLine(line, earlier) ? earlier : line;
    });
    const evidence = { ...own, lines };
    const assessment = this.assessments.get(kind, evidence);
    if (!assessment) return undefined;

    const { verdict, impact, caveats, effects } = assessment;
    const { address, action } = resource;
    const changes = this.judgedLines(evidence, assessment, last);
    [last.lines, last.judged] = [lines, changes];
    const judged: JudgedResource = { address, action, verdict, impact, caveats: [...caveats], changes };
    if (effects) judged.effects = effects.map((effect) => ({ ...effect }));
    return { resource: judged, findings: findingsOf(evidence, assessment) };
  }

  private judgedLines({ resource, lines }: Evidence, { changes }: Assessment, last: LastLines): JudgedLine[] {
    return changes.map(({ path, verdict, rule }, at): JudgedLine => {
      const line = lines[at] as Line;
      const earlier = line === last.lines[at] ? last.judged[at] : undefined;
      const before = earlier ? earlier.before : this.lineValue(resource, line, 'before');
      const after = this.lineValue(resource, line, 'after');
      const isSame = earlier?.after === after && earlier.path === path && earlier.verdict === verdict;
      return isSame && earlier.rule === rule ? earlier : { path, verdict, rule, before, after };
    });
  }

  /** A whole number that JSON cannot hold exactly is given as text. */
  private lineValue(resource: ResourceChange, line: Line, side: Side): Json {
    if (line.sensitive && (line.inexact || line[side] !== null)) return MASK;
    if (side === 'after' && marksAt(resource.afterUnknown, line.path) === true) return NOT_YET_KNOWN;
    // A line that is not sensitive has no marks to look up.
    const value = this.scope.secrets.shownAt(line.path, line[side], this.foreign);
    return exactDigits(value) ?? value;
  }
}

function findingsOf({ resource, config }: Evidence, { findings }: Assessment): Finding[] {
  const { address } = resource;
  return findings.map(({ rule, verdict, path, message, help, hcl, fixCommand, place, fixedIn }) => ({
    rule,
    verdict,
    address,
    path,
    message,
    help: help.includes(OWN_ADDRESS) ? help.replaceAll(OWN_ADDRESS, () => shellWord(address)) : help,
    ...(hcl && { hcl }),
    ...(fixCommand && { fixCommand }),
    location: config?.locate(place) ?? resource.location ?? null,
    ...(fixedIn && { fixedIn }),
  }));
}
