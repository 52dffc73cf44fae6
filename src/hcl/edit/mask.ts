import type { Masker } from '../../util/masker.ts';
import { suspectedSecrets } from '../../util/secret-shapes.ts';
import { isSecretName, MASK, maskStretches } from '../../util/secrets.ts';
import { isDataFile, isJsonConfiguration } from '../file-names.ts';
import { libraries } from '../functions/libraries.ts';
import { parseJsonFile } from '../json/file.ts';
import { parseFile } from '../parse.ts';
import { secretExpressionsIn } from '../secrets.ts';
import type { Body, Expression, Span } from '../syntax.ts';
import { argumentsWithin, childrenOf } from '../walk.ts';

/** Line comments that follow each other are one, since a setting that was commented out may span them. */
const COMMENT = /\/\*[^]*?\*\/|(?:#|\/\/).*(?:\r?\n[ \t]*(?:#|\/\/).*)*/g;

const isString = (expression: Expression): boolean =>
  expression.kind === 'template' || (expression.kind === 'literal' && typeof expression.value === 'string');

function writtenValues(expression: Expression): Span[] {
  if (expression.kind === 'object') return expression.entries.flatMap(({ value }) => writtenValues(value));
  const isText = expression.kind === 'template' || (expression.kind === 'literal' && Boolean(expression.value));
  // A separator, as in `split("\n", keys)`, tells nothing.
  if (isText && expression.end - expression.start > '"\\n"'.length) return [expression];
  return childrenOf(expression).flatMap(writtenValues);
}

const stringsOf = (expression: Expression): Expression[] =>
  isString(expression) ? [expression] : childrenOf(expression).flatMap(stringsOf);

/** The parts of a file that are not code: the insides of its strings, and its comments. */
function freeText(text: string, body: Body): Span[] {
  const strings = argumentsWithin(body).flatMap(stringsOf);
  const code = maskStretches(text, strings, (string) => '"'.repeat(string.length));
  return [
    ...strings.map(({ start, end }) => (text[start] === '"' ? { start: start + 1, end: end - 1 } : { start, end })),
    ...Array.from(code.matchAll(COMMENT), ({ 0: comment, index }) => ({ start: index, end: index + comment.length })),
  ];
}

/** In YAML or JSON: whatever stands under a secret's name, and what is known or looks to be a secret. */
function secretsInData(text: string, masker: Masker): Span[] {
  const yaml = libraries.yaml();
  const secrets = [...masker.knownIn(text), ...suspectedSecrets(text)];
  yaml.visit(yaml.parseDocument(text, { schema: 'failsafe' }), {
    Scalar(place, { range, value }, above) {
      const isNamed = above.some((node) => yaml.isPair(node) && isSecretName(String(node.key)));
      if (range && place !== 'key' && (isNamed || masker.isIn(String(value))))
        secrets.push({ start: range[0], end: range[1] });
    },
  });
  return secrets;
}

const maskOf = (secret: string): string => MASK + '\n  …'.repeat(secret.split('\n').length - 1);

/** HCL, tfvars or data for the screen, without the secrets in its values, strings and comments. Line numbers stay. */
export function maskSecrets(path: string, stored: string, masker: Masker): string {
  if (isDataFile(path)) return maskStretches(stored, secretsInData(stored, masker), maskOf);
  const { body, text, json } = isJsonConfiguration(path) ? parseJsonFile(path, stored) : parseFile(path, stored);
  const inFreeText = freeText(text, body).flatMap(({ start: offset, end }) => {
    const part = text.slice(offset, end);
    const found = [...masker.knownIn(part), ...suspectedSecrets(part)];
    return found.map((each) => ({ start: offset + each.start, end: offset + each.end }));
  });
  const secrets = [...secretExpressionsIn(body).flatMap(writtenValues), ...inFreeText];
  const inStored = json
    ? secrets.flatMap((span) => json.spansOf(span)).filter(({ start, end }) => start < end)
    : secrets;
  return maskStretches(stored, inStored, maskOf);
}
