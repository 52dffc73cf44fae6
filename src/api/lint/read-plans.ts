import { fstatSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { addAbortSignal } from 'node:stream';
import { isFolder, MAX_DOCUMENT_BYTES, MEBIBYTE, noteInput, readBytes } from '../../files/read.ts';
import { parsePlans } from '../../lint/inputs/parse-plans.ts';
import type { Plan } from '../../terraform/plan.ts';
import { InputError } from '../../util/errors.ts';
import { interruption } from '../../util/interruption.ts';

export const STDIN = '-';
const PIPE_A_PLAN = 'Name a plan, or pipe one in: terraform show -json PLANFILE | tfpx lint-plan';

/** `hint` is for a user who has piped nothing in. */
export async function readStdin(hint: string): Promise<Buffer> {
  if (process.stdin.isTTY) throw new InputError(hint);
  if (process.stdin.readableEnded) throw new InputError('Give - once: stdin can be read only once.');
  noteInput(fstatSync(process.stdin.fd, { bigint: true }));
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of addAbortSignal(interruption(), process.stdin) as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_DOCUMENT_BYTES)
      throw new InputError(`stdin is larger than the limit of ${MAX_DOCUMENT_BYTES / MEBIBYTE} MiB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** The plans in a file, on stdin, or in a folder that Terragrunt wrote. */
export async function readPlans(path: string): Promise<Plan[]> {
  if (path === STDIN) return parsePlans(await readStdin(PIPE_A_PLAN), 'stdin');
  if (isFolder(path)) return (await import('../../lint/inputs/unit-plans.ts')).readUnitPlans(path);
  return parsePlans(readBytes(path), path);
}

/** The root module of a plan: `folder`, or a Terragrunt unit's own folder below it. */
export function rootModuleOf({ unit }: Pick<Plan, 'unit'>, folder: string): string {
  if (!unit || !isFolder(resolve(folder, unit))) return folder;
  return isAbsolute(unit) ? unit : join(folder, unit);
}
