// A unit's remote source is migrated and pinned as the call of a downloaded module is.
import { resolve } from 'node:path';
import type { RemoteCall } from '../../hcl/module-tree.ts';
import { Sources } from '../../hcl/sources.ts';
import type { Block, SourceFile } from '../../hcl/syntax.ts';
import { attributeOf, blocksOf } from '../../hcl/walk.ts';
import { textOf } from '../../util/span.ts';
import { filesRead } from './files-read.ts';
import { besideUnit } from './render.ts';
import { unitFileIn } from './unit-file.ts';
import { parsedFile } from './written.ts';

const sourceBlockIn = (file: SourceFile | undefined): Block | undefined =>
  file && blocksOf(file.body, 'terraform').find((block) => attributeOf(block, 'source'));

/** Where a source is not found in HCL, the call has the unit's file and nothing to edit. */
export function sourceCall(dir: string, source: string, moduleDir: string): RemoteCall {
  const path = unitFileIn(dir) ?? dir;
  const { includes } = filesRead(path);
  const file = [resolve(path), ...includes.toReversed()]
    .map((config) => parsedFile(besideUnit(dir, config), new Sources()))
    .find(sourceBlockIn) ?? { path, text: '', body: { items: [] } };
  const nothing: Block = { kind: 'block', type: 'terraform', labels: [], items: [], start: 0, end: 0, bodyStart: 0 };
  const block = sourceBlockIn(file) ?? nothing;
  return { file, block, name: `The source of ${dir}`, source, isNested: false, download: { dir: moduleDir, source } };
}

/** The source once the texts in `overlay` are written. A pin changes only the query at its end. */
export function pinnedIn({ file, block, source }: RemoteCall, overlay: ReadonlyMap<string, string>): string {
  const edited = parsedFile(file.path, new Sources(overlay));
  const [before, after] = [attributeOf(block, 'source'), attributeOf(sourceBlockIn(edited) ?? block, 'source')];
  if (!edited || !before || !after || textOf(before, file.text) === textOf(after, edited.text)) return source;
  return source.replace(/(\?.*)?$/s, () => /(\?[^?]*)"$/.exec(textOf(after, edited.text))?.[1] ?? '');
}
