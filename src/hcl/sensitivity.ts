import { comesFrom, type Source } from './comes-from.ts';
import type { Scope } from './scope.ts';
import { constantOf } from './settings.ts';
import type { Expression } from './syntax.ts';

const SENSITIVE: Source = {
  isCall: (name) => (name === 'sensitive' || name === 'nonsensitive' ? name === 'sensitive' : undefined),
  isDeclaration: (block) => constantOf(block, 'sensitive') === true,
  passesResources: true,
};

/** Whether a value comes from a sensitive variable or output, or from `sensitive()`. What a provider marks is not seen. */
export const isSensitive = (expression: Expression, scope: Scope): boolean => comesFrom(SENSITIVE, expression, scope);
