import { InputError } from '../util/errors.ts';
import { textOf } from '../util/span.ts';
import { assertValidHcl, initParser, parseFile } from './parse.ts';
import { piecesOf } from './parser/pieces.ts';

/** The top-level items without their contents. What one piece can get wrong about another shows here. */
function headsOf(path: string, text: string): string {
  const heads = parseFile(path, text).body.items.map((item) =>
    item.kind === 'block' ? `${text.slice(item.start, item.bodyStart)}}\n` : `${item.name} = 0\n`,
  );
  return heads.join('');
}

async function isValidInPieces(path: string, text: string): Promise<boolean> {
  const pieces = piecesOf(text);
  try {
    for (const piece of pieces) await assertValidHcl(path, textOf(piece, text));
    if (pieces.length > 1) await initParser().then(() => assertValidHcl(path, headsOf(path, text)));
    return true;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

/** Has HashiCorp's parser judge an edited file. A fault that the file had before is named as the user's own. */
export async function assertValidEdit(path: string, before: string, after: string): Promise<void> {
  if (await isValidInPieces(path, after)) return;
  await assertValidHcl(path, before);
  await assertValidHcl(`${path} (as migrated)`, after);
}
