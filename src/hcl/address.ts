import { unescaped } from './escapes.ts';

export type InstanceKey = string | number;

/** One module call on the way to a resource: `module.web["a"]`. */
export interface ModuleStep {
  name: string;
  key?: InstanceKey;
}

export interface ResourceAddress {
  modules: ModuleStep[];
  mode: 'managed' | 'data' | 'ephemeral';
  type: string;
  name: string;
  key?: InstanceKey;
}

const STEP = /([\p{L}_][\p{L}\p{N}\p{M}_-]*)(?:\[(\d+|"(?:[^"\\]|\\.)*")\])?(?:\.(?!$)|$)/uy;

const parseKey = (text: string): InstanceKey => (text.startsWith('"') ? unescaped(text.slice(1, -1)) : Number(text));

function parseSteps(text: string): ModuleStep[] | undefined {
  const steps: ModuleStep[] = [];
  for (STEP.lastIndex = 0; STEP.lastIndex < text.length;) {
    const [, name, key] = STEP.exec(text) ?? [];
    if (name === undefined) return undefined;
    steps.push(key === undefined ? { name } : { name, key: parseKey(key) });
  }
  return steps;
}

/** Splits off the leading `module.NAME` pairs. */
function splitModules(steps: ModuleStep[]): { modules: ModuleStep[]; rest: ModuleStep[] } {
  const modules: ModuleStep[] = [];
  for (let index = 0; ; index += 2) {
    const call = steps[index + 1];
    if (steps[index]?.name !== 'module' || !call) return { modules, rest: steps.slice(index) };
    modules.push(call);
  }
}

export function parseModuleAddress(text: string): ModuleStep[] | undefined {
  const steps = parseSteps(text);
  const split = steps && splitModules(steps);
  return split?.rest.length === 0 ? split.modules : undefined;
}

export function parseAddress(text: string): ResourceAddress | undefined {
  const { modules, rest } = splitModules(parseSteps(text) ?? []);
  const prefix = rest.length === 3 ? rest.shift()?.name : 'managed';
  const [type, resource] = rest;
  if (prefix !== 'managed' && prefix !== 'data' && prefix !== 'ephemeral') return undefined;
  return type && resource && rest.length === 2 ? { modules, mode: prefix, type: type.name, ...resource } : undefined;
}

const OWN_KEY = /\[(?:\d+|"(?:[^"\\]|\\.)*")\]$/;

/** The address of a resource's block, in the same instance of its module. */
export const withoutOwnKey = (address: string): string => address.replace(OWN_KEY, '');

function formatKey(key: InstanceKey | undefined): string {
  if (key === undefined) return '';
  return `[${typeof key === 'number' ? key : JSON.stringify(key).replace(/([$%])\{/g, '$1$1{')}]`;
}

export function formatModuleAddress(modules: readonly ModuleStep[]): string {
  return modules.map(({ name, key }) => `module.${name}${formatKey(key)}`).join('.');
}

export function formatAddress({ modules, mode, type, name, key }: ResourceAddress): string {
  const parts = [formatModuleAddress(modules), mode === 'managed' ? '' : mode, type, name + formatKey(key)];
  return parts.filter(Boolean).join('.');
}
