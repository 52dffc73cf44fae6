import type { Value } from '../value.ts';

/**
 * Terraform's functions by name. Each reads its arguments through `convert.ts`, which throws on unknown or wrong ones.
 * It takes as many arguments as it names, unless it is `variadic`.
 */
export type FunctionTable = Record<string, TerraformFunction>;

export type TerraformFunction = ((...values: Value[]) => Value) & { atLeast?: number; isLookup?: true };

export const variadic = (atLeast: number, run: TerraformFunction): TerraformFunction => Object.assign(run, { atLeast });

/** It takes no longer on a large collection than on a small one, or counts its own steps. */
export const lookup = (run: TerraformFunction): TerraformFunction => Object.assign(run, { isLookup: true } as const);
