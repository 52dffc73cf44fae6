import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { dumpOf } from '../../lab/simulator/dumps.js';
import { loadPlanContext } from '../../src/api/lint/plan-context.ts';
import { readPlans } from '../../src/api/lint/read-plans.ts';
import { parseGuestConfig } from '../../src/pve/config-text.ts';
import { readGuestFolder } from '../../src/pve/folder.ts';
import { VERDICTS } from '../../src/rules/verdict.ts';
import { recording } from './folders.ts';
import { lintMasked } from './masking.ts';

export const readJson = (...parts: string[]) => JSON.parse(readFileSync(join(...parts), 'utf8'));

/** A bare name is a case in `recordings/plans`. Others are named with their folder: `core/actions-tf1.11`. */
export const caseFolder = (name: string) => (name.includes('/') ? recording(name) : recording('plans', name));

/** The guests of a case's cluster, by way of what `qm config` would print. */
export function factsOf(name: string) {
  if (name.startsWith('pulumi/') && existsSync(recording(name, 'pve'))) return readGuestFolder(recording(name, 'pve'));
  const file = join(caseFolder(name), 'world.json');
  const guests = existsSync(file) ? Object.entries<object>(readJson(file).guests) : [];
  return new Map(guests.map(([vmid, guest]) => [+vmid, { ...parseGuestConfig(dumpOf(guest)), vmid: +vmid }]));
}

export interface CaseOptions {
  input?: 'json' | 'text';
  /** Lints as this version of the case's provider, whatever its attributes and its lock file say. */
  version?: string;
  /** `true` takes them from the case's cluster. A map of vmid to guest is passed as it is. */
  facts?: boolean | Map<number, object>;
  /** Changes the first resource that is not a no-op (or else the first) before linting, for a look-alike twin. The HCL is then left out. */
  edit?: (resource, plan) => void;
}

/** Lints a recorded case in-process. Beside the report, it gives shortcuts to the first resource's result. */
export async function lintCase(name: string, { input = 'json', version, facts, edit }: CaseOptions = {}) {
  const folder = caseFolder(name);
  const stem = name.startsWith('pulumi/') ? 'preview' : 'plan';
  const [plan] = await readPlans(join(folder, `${stem}.${input === 'json' ? 'json' : 'txt'}`));
  const context = await loadPlanContext(plan, folder);
  if (edit) {
    edit(plan.changes.find(({ action }) => action !== 'no-op') ?? plan.changes[0], plan);
    delete context.configOf;
  }
  if (version || stem === 'preview') {
    const labels = readJson(folder, 'labels.json');
    plan.providers = [{ source: labels.provider, version: version ?? labels.version }];
  }
  if (facts) context.facts = facts === true ? factsOf(name) : facts;
  return withShortcuts(lintMasked(plan, context));
}

export function withShortcuts(report) {
  const [first] = report.resources;
  return {
    report,
    findings: report.findings,
    verdict: first?.verdict,
    impact: first?.impact,
    caveats: first?.caveats,
    /** The ids of the rules that made a finding. */
    rules: [...new Set(report.findings.map(({ rule }) => rule))],
    /** The worst verdict of the lines at, under or around a path. */
    verdictAt: (path: string) => worstAt(first, path),
    finding: (rule: string) => report.findings.find((finding) => finding.rule === rule),
  };
}

const within = (inner: string, outer: string) =>
  inner === outer || inner.startsWith(`${outer}.`) || inner.startsWith(`${outer}[`);

export function worstAt(resource, path: string) {
  const lines = resource?.changes.filter((line) => within(line.path, path) || within(path, line.path)) ?? [];
  return VERDICTS.findLast((verdict) => lines.some((line) => line.verdict === verdict));
}
