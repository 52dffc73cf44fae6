import { readPlanJson } from '../../src/terraform/plan-json.ts';
import { lintMasked } from './masking.ts';
import { withShortcuts } from './plans.ts';

/** An entry of `resource_changes`. Keys that belong in its `change` are moved there. */
export function entry(address: string, actions: string, fields: Record<string, unknown> = {}) {
  const { action_reason, deposed, previous_address, ...change } = fields;
  const type = address
    .replace(/\[.*?\]/g, '')
    .split('.')
    .at(-2);
  return {
    address,
    type,
    action_reason,
    deposed,
    previous_address,
    change: { actions: actions.split(','), before: {}, after: {}, ...change },
  };
}

export const planJson = (entries: object[], rest: object = {}) =>
  JSON.stringify({ format_version: '1.2', planned_values: {}, resource_changes: entries, ...rest });

export const readPlan = (json: string) => readPlanJson(Buffer.from(json), 'plan.json');

const NEWEST = [
  { source: 'bpg/proxmox', version: '0.111.1' },
  { source: 'telmate/proxmox', version: '3.0.2-rc07' },
];

/** Lints plan JSON as if `named` had made it, whatever its attributes are. It gives the shortcuts of `lintCase`. */
export const lintJson = (json: string, { named = NEWEST, ...context }: Record<string, unknown> = {}) =>
  withShortcuts(lintMasked({ ...readPlan(json), providers: named }, context));

export const lintEntries = (...entries: object[]) => lintJson(planJson(entries));

/** What `lintPlan` would get from HCL with these values. */
export const configured = (values: object, rest: object = {}) => ({
  configOf: () => ({
    values,
    unknown: {},
    ignoreChanges: [],
    locate: () => ({ file: 'main.tf', line: 1, column: 1 }),
    ...rest,
  }),
});

export const VM = 'proxmox_virtual_environment_vm.app';
