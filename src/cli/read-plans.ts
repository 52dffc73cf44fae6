import { dirname, isAbsolute, join, resolve } from 'node:path';
import { isFolder, MAX_DOCUMENT_BYTES, MEBIBYTE, readBytes } from '../files/read.ts';
import { parsePlans } from '../lint/inputs/parse-plans.ts';
import type { Plan } from '../terraform/plan.ts';
import { InputError } from '../util/errors.ts';

export const STDIN = '-';

/** What Terragrunt's `--json-out-dir` and `--out-dir` hold for each unit. */
const UNIT_PLAN_FILES = ['tfplan.json', 'tfplan.tfplan'];

async function readStdin(): Promise<Buffer> {
  if (process.stdin.isTTY)
    throw new InputError('Name a plan, or pipe one in: terraform show -json PLANFILE | tfpx lint-plan');
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_DOCUMENT_BYTES)
      throw new InputError(`stdin is larger than the limit of ${MAX_DOCUMENT_BYTES / MEBIBYTE} MiB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

async function readUnitPlans(folder: string): Promise<Plan[]> {
  const { default: glob } = await import('fast-glob');
  const patterns = UNIT_PLAN_FILES.map((file) => `**/${file}`);
  const files = glob.sync(patterns, { cwd: folder, followSymbolicLinks: false }).sort();
  const plans: Plan[] = [];
  const units = new Set<string>();
  for (const file of files) {
    // Both flags may name one folder. The JSON sorts first.
    const [unit, path] = [dirname(file), join(folder, file)];
    if (units.has(unit)) continue;
    units.add(unit);
    for (const plan of await parsePlans(readBytes(path), path)) plans.push({ ...plan, unit });
  }
  if (plans.length > 0) return plans;
  throw new InputError(
    `${folder} is a folder with no ${UNIT_PLAN_FILES.join(' or ')} in it. Name a plan file, or fill the folder with: ` +
      'terragrunt run --all --out-dir DIR --json-out-dir DIR plan',
  );
}

/** The plans in a file, on stdin, or in a folder that Terragrunt wrote. */
export async function readPlans(path: string): Promise<Plan[]> {
  if (path === STDIN) return parsePlans(await readStdin(), 'stdin');
  return isFolder(path) ? readUnitPlans(path) : parsePlans(readBytes(path), path);
}

/** The root module of a plan: `folder`, or a Terragrunt unit's own folder below it. */
export function rootModuleOf({ unit }: Plan, folder: string): string {
  if (!unit || !isFolder(resolve(folder, unit))) return folder;
  return isAbsolute(unit) ? unit : join(folder, unit);
}
