import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../files/read.ts';
import type { PlanContext } from '../lint/plan/context.ts';
import { LOCK_FILE, lockedProviders } from '../terraform/lock-file.ts';
import type { Plan } from '../terraform/plan.ts';

/** What the root module in `folder` tells about a plan. A binary plan brings its own files. */
export async function loadPlanContext(plan: Plan, folder: string): Promise<PlanContext> {
  const lockFile = join(folder, LOCK_FILE);
  const lock = plan.files?.get(LOCK_FILE) ?? (existsSync(lockFile) ? readText(lockFile) : '');
  return Promise.resolve({ locked: lockedProviders(lock) });
}
