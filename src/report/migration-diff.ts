import { diff } from 'json-diff';
import { isUnset } from '../migrate/engine/state/conform.ts';
import type { ShownObject } from '../migrate/engine/state/edit-state.ts';
import type { FileEdit } from '../terraform/commit.ts';
import { type AttributePath, formatPath, isWithin } from '../util/attribute-path.ts';
import { isJsonObject, type Json, type JsonObject } from '../util/json.ts';
import { type Masker, maskName } from '../util/masker.ts';
import { mayHoldSecret } from '../util/secret-shapes.ts';
import { isSecretName, MASK } from '../util/secrets.ts';
import { hunksOf } from './hunks.ts';

/** A file that tfpx has made holds no secret that its syntax would show, so it need not be parsed. */
function newFileLines(path: string, text: string, masker: Masker): string[] {
  const lines = masker.mask(text).replace(/\n$/, '').split('\n');
  return ['--- /dev/null', `+++ ${path}`, `@@ -0,0 +1,${lines.length} @@`, ...lines.map((line) => `+${line}`), ''];
}

async function fileLines({ path, before, after }: FileEdit, masker: Masker): Promise<string[]> {
  if (before === undefined) return newFileLines(path, after, masker);
  const { maskSecrets } = await import('../hcl/edit/mask.ts');
  // A command that only adds files may not have read any HCL.
  await (await import('../hcl/parse.ts')).initParser();
  const [old, next] = [maskSecrets(path, before, masker), maskSecrets(path, after, masker)];
  const lines = hunksOf(old, next, 2).flatMap((hunk) => [
    `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
    ...hunk.lines,
  ]);
  return [`--- ${path}`, `+++ ${path}`, ...lines, ''];
}

/** The values that are set, by path. A tree of mostly empty slots would bury them. */
function leavesOf(
  value: Json | undefined,
  secrets: readonly AttributePath[],
  isLeftOut: (value: Json | undefined) => boolean,
  path: AttributePath = [],
  leaves: JsonObject = {},
): JsonObject {
  const isSecret = secrets.some((secret) => isWithin(path, secret)) || isSecretName(String(path.at(-1)));
  if (value === undefined || isLeftOut(value)) return leaves;
  if (isSecret) leaves[formatPath(path)] = MASK;
  else if (Array.isArray(value))
    value.forEach((item, index) => leavesOf(item, secrets, isLeftOut, [...path, index], leaves));
  else if (isJsonObject(value))
    for (const [name, item] of Object.entries(value)) leavesOf(item, secrets, isLeftOut, [...path, name], leaves);
  else leaves[formatPath(path)] = value;
  return leaves;
}

function instanceLines({ instance, attributes, sensitivePaths, hides }: ShownObject, masker: Masker): string[] {
  const { stored, address, root } = instance;
  // To a provider that tfpx has no model of, false and 0 are values.
  const isLeftOut = hides ? (value: Json | undefined): boolean => value === null : isUnset;
  const [before, after] = [
    leavesOf(stored.attributes, stored.sensitivePaths, isLeftOut),
    leavesOf(attributes, [...sensitivePaths, ...stored.sensitivePaths], isLeftOut),
  ];
  const changed = Object.keys((diff(before, after) as JsonObject | undefined) ?? {}).map((key) =>
    key.replace(/__(added|deleted)$/, ''),
  );
  const show = (value: Json | undefined): string =>
    value === MASK || (typeof value === 'string' && (masker.isIn(value) || mayHoldSecret(value)))
      ? MASK
      : masker.mask(JSON.stringify(value));
  const line = (sign: string, side: JsonObject, path: string): string[] =>
    path in side ? [`${sign} ${maskName(path)} = ${hides?.(side[path] ?? null, path) ? MASK : show(side[path])}`] : [];
  return [
    `@@ state of ${maskName(address)}${root ? ` in ${root}` : ''} @@`,
    ...changed.sort().flatMap((path) => [...line('-', before, path), ...line('+', after, path)]),
    '',
  ];
}

/** A unified diff of the HCL and the changed values of the first objects in state. Secrets are masked. */
export async function previewOf(
  files: FileEdit[],
  instances: ShownObject[],
  masker: Masker,
  mostObjects: number,
): Promise<string[]> {
  const changed = instances.filter((instance) => instance.changed);
  const hcl = await Promise.all(files.map((file) => fileLines(file, masker)));
  const state = changed.slice(0, mostObjects).flatMap((instance) => instanceLines(instance, masker));
  const left = changed.length - mostObjects;
  const count = `${left}${mostObjects > 0 ? ' more' : ''} ${left === 1 ? 'object changes' : 'objects change'}`;
  if (left > 0) state.push(`${count} in the state. --show-state shows how.`, '');
  return [...hcl.flat(), ...state].slice(0, -1);
}
