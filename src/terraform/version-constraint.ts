const TERM = /^(=|!=|>=|<=|>|<|~>)?\s*v?(\d+(?:\.\d+){0,2})(-[\w.-]+)?$/;

interface Term {
  operator: string;
  numbers: number[];
  prerelease: string;
}

function parseTerm(text: string): Term | undefined {
  const [, operator = '=', numbers, prerelease = ''] = TERM.exec(text.trim()) ?? [];
  return numbers === undefined ? undefined : { operator, numbers: numbers.split('.').map(Number), prerelease };
}

function termsOf(constraint: string): Term[] {
  return constraint.split(',').flatMap((text) => parseTerm(text) ?? []);
}

function spell({ numbers, prerelease }: Term): string {
  return [0, 1, 2].map((index) => numbers[index] ?? 0).join('.') + prerelease;
}

function accepts(term: Term, version: Term): boolean {
  const differences = [0, 1, 2].map((index) => (version.numbers[index] ?? 0) - (term.numbers[index] ?? 0));
  const order = differences.find((difference) => difference !== 0) ?? (term.prerelease && !version.prerelease ? 1 : 0);
  switch (term.operator) {
    case '=':
      return spell(term) === spell(version);
    case '!=':
      return spell(term) !== spell(version);
    case '~>':
      return order >= 0 && differences.slice(0, Math.max(1, term.numbers.length - 1)).every((step) => step === 0);
    default:
      return (order === 0 && term.operator.endsWith('=')) || (term.operator.startsWith('>') ? order > 0 : order < 0);
  }
}

/** As in Terraform, only an exact term admits a pre-release. */
export function satisfies(version: string, constraint: string): boolean {
  const [parsed, terms] = [parseTerm(version), termsOf(constraint)];
  if (!parsed || (parsed.prerelease && !exactVersionIn(constraint))) return false;
  return terms.every((term) => accepts(term, parsed));
}

/** By the first two numbers, since Terraform and OpenTofu add nothing to a state or a command in a patch. */
export function isOlderRelease(version: string, than: string): boolean {
  const minorOf = (text: string): string => /^\d+\.\d+/.exec(text)?.[0] ?? '';
  return minorOf(than) !== '' && satisfies(minorOf(version), `< ${minorOf(than)}`);
}

export function exactVersionIn(constraint: string): string | undefined {
  return termsOf(constraint)
    .filter(({ operator }) => operator === '=')
    .map(spell)[0];
}

/** The versions that a constraint mentions. */
export function versionsIn(constraint: string): string[] {
  return termsOf(constraint).map(spell);
}
