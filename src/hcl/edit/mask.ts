import { isSecretName, MASK } from '../../util/secrets.ts';
import { parseFile } from '../parse.ts';
import { constantOf } from '../settings.ts';
import type { Body, Expression, Span } from '../syntax.ts';
import { childrenOf } from '../walk.ts';

function secretSpans(expression: Expression, isSecret: boolean): Span[] {
  if (expression.kind === 'object') {
    return expression.entries.flatMap(({ key, value }) =>
      secretSpans(value, isSecret || (key.kind === 'literal' && isSecretName(String(key.value)))),
    );
  }
  const isText = expression.kind === 'template' || (expression.kind === 'literal' && Boolean(expression.value));
  // A separator, as in `split("\n", keys)`, tells nothing.
  if (isSecret && isText && expression.end - expression.start > '"\\n"'.length) return [expression];
  return childrenOf(expression).flatMap((child) =>
    secretSpans(child, isSecret || (expression.kind === 'call' && expression.name === 'sensitive')),
  );
}

function secretSpansIn(body: Body, hasSecretDefault: boolean): Span[] {
  return body.items.flatMap((item) => {
    if (item.kind === 'attribute')
      return secretSpans(
        item.expression,
        isSecretName(item.name) ||
          /headers$|_otp$/.test(item.name) ||
          (hasSecretDefault && /^(default|value)$/.test(item.name)),
      );
    return secretSpansIn(
      item,
      constantOf(item, 'sensitive') === true || (item.labels.length === 1 && isSecretName(item.labels[0] ?? '')),
    );
  });
}

/** HCL for the screen: whatever is written out for a password, a key or a sensitive variable is masked. Line numbers stay. */
export function maskSecrets(path: string, text: string): string {
  const mask = (masked: string, { start, end }: Span): string =>
    masked.slice(0, start) + MASK + '\n  …'.repeat(text.slice(start, end).split('\n').length - 1) + masked.slice(end);
  return secretSpansIn(parseFile(path, text).body, false).reduceRight(mask, text);
}
