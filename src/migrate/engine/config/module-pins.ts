import { attributeOf, blocksOf, setAttribute } from '../../../hcl/edit/body.ts';
import { draftFile } from '../../../hcl/edit/draft.ts';
import { printFile } from '../../../hcl/edit/print.ts';
import { quote } from '../../../hcl/edit/source-text.ts';
import { parseModuleSource, pinnedSource } from '../../../hcl/module-source.ts';
import type { RemoteCall } from '../../../hcl/module-tree.ts';
import { parseSource, storedText } from '../../../hcl/sources.ts';
import { exactVersionIn } from '../../../terraform/version-constraint.ts';
import type { FileChange } from './edit-config.ts';

const takesVersion = ({ source }: RemoteCall): boolean =>
  parseModuleSource(source).kind === 'registry' && !source.startsWith('tfr://');

/** The ref or the one version that a call names. */
export function refOf(call: RemoteCall): string | undefined {
  return takesVersion(call) ? exactVersionIn(call.version ?? '') : parseModuleSource(call.source).ref;
}

/** The text of `source` at another ref. One that is put together from variables takes it only if it ends in its query. */
function sourceAt(text: string, call: RemoteCall, ref: string): string | undefined {
  if (text === quote(call.source)) return quote(pinnedSource(call.source, ref));
  const query = /\?.*/.exec(call.source)?.[0];
  if (!query || !text.endsWith(`${query}"`)) return undefined;
  return `${text.slice(0, -query.length - 1)}${/\?.*/.exec(pinnedSource(call.source, ref))?.[0]}"`;
}

/** `files` with one call pinned to a ref, or to a registry's version. Nothing if a variable gives the old one. */
export async function withPin(files: FileChange[], call: RemoteCall, ref: string): Promise<FileChange[] | undefined> {
  const { path } = call.file;
  const edited = files.find((file) => file.path === path);
  const source = edited ? await parseSource(path, edited.after) : call.file;
  const draft = draftFile(source);
  const name = takesVersion(call) ? 'version' : 'source';
  const block = blocksOf(draft, call.block.type).find(
    (each) =>
      each.labels.join() === call.block.labels.join() && (attributeOf(each, name) ?? attributeOf(each, 'source')),
  );
  const old = block && attributeOf(block, name);
  if (!block || (name === 'version' && old && old.expression.kind !== 'literal')) return undefined;
  const text = name === 'version' ? quote(ref) : sourceAt(old?.text ?? '', call, ref);
  if (text === undefined) return undefined;
  setAttribute(block, name, text, attributeOf(block, 'source'));
  const change = { path, before: edited?.before ?? storedText(call.file), after: storedText(source, printFile(draft)) };
  return [...files.filter((file) => file !== edited), change];
}
