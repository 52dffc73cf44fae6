import type { Value } from '../value.ts';

/** Terraform's functions by name. Each reads its arguments through `convert.ts`, which throws on unknown or wrong ones. */
export type FunctionTable = Record<string, (...values: Value[]) => Value>;
