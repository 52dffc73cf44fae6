import { join } from 'node:path';
import { scratchFolder } from './folders.ts';
import { library } from './library.ts';
import { entry, planJson } from './made-plans.ts';
import { withShortcuts } from './plans.ts';

export const QUEUE = 'example_queue.jobs';

/** Plan JSON in which one resource of another provider is updated. */
export const queueUpdate = (before: object, after: object, rest: object = {}) =>
  planJson([entry(QUEUE, 'update', { before, after, ...rest })]);

/** Plan text with these lines in the update of that resource. */
export const queueText = (...lines: string[]) =>
  [
    `  # ${QUEUE} will be updated in-place`,
    '  ~ resource "example_queue" "jobs" {',
    '        id = "jobs"',
    ...lines.map((line) => `      ${line}`),
    '    }',
    '',
    'Plan: 0 to add, 1 to change, 0 to destroy.\n',
  ].join('\n');

/** A folder with a config file, and a way to run either linter of the built package in it. */
export function project(config: object = {}, files: Record<string, string | Buffer> = {}) {
  const folder = scratchFolder({ '.tfpx.jsonc': JSON.stringify({ version: 1, ...config }), ...files });
  const at = (name: string) => join(folder, name);
  const warnings: string[] = [];
  const shared = { config: at('.tfpx.jsonc'), onWarning: (text: string) => warnings.push(text) };
  return {
    folder,
    at,
    warnings,
    lintPlan: async (options: object = {}) =>
      withShortcuts(await library.lintPlan({ ...shared, plans: [at('plan')], ...options })),
    lintConfig: (options: object = {}) => library.lintConfig({ ...shared, paths: [folder], ...options }),
  };
}
