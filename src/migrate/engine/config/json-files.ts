import type { Configuration } from '../../../hcl/configuration.ts';
import { attributeOf, attributesOf, blocksOf, insertAt, isDynamic, remove } from '../../../hcl/edit/body.ts';
import { DraftAttribute, type DraftBlock } from '../../../hcl/edit/draft.ts';
import { makeDynamic } from '../../../hcl/edit/dynamic.ts';
import { listText, objectText } from '../../../hcl/edit/source-text.ts';
import { locate } from '../../../hcl/locate.ts';
import { type BlockSchema, withAttributesAsBlocks } from '../../../providers/schema.ts';
import { warningOf, type Remark } from '../report.ts';

/** cdktf's metadata, or a remark of any other generator. */
const GENERATED = /"\/\/"\s*:\s*(\{\s*"(metadata|outputs)"|"[^"]*\b(generated|do not edit)\b)/i;

/**
 * Only native syntax may write a list of objects, such as bpg's NICs, as blocks. JSON must name every attribute of each
 * object, or have `dynamic` blocks alone.
 */
export function spellOutObjectLists(resource: DraftBlock, schema: BlockSchema): void {
  for (const [type, { attributes }] of withAttributesAsBlocks(schema).blocks) {
    const blocks = schema.blocks.has(type) ? [] : blocksOf(resource, type);
    const plain = blocks.filter((block) => !isDynamic(block));
    const missingIn = (block: DraftBlock): string[] =>
      [...attributes.keys()].filter((name) => !attributeOf(block, name));
    if (plain.length < blocks.length) for (const block of plain) makeDynamic(block, '[1]');
    else if (plain.some((block) => block.origin?.type !== type || missingIn(block).length > 0)) {
      const objects = plain.map((block) =>
        objectText([
          ...attributesOf(block).map(({ name, text }): [string, string] => [name, text]),
          ...missingIn(block).map((name): [string, string] => [name, 'null']),
        ]),
      );
      insertAt(resource, new DraftAttribute(type, listText(objects)), resource.items.indexOf(plain[0] as DraftBlock));
      for (const block of plain) remove(resource, block);
    }
  }
}

/** `texts` has the edited files, by path. */
export function generatedFiles({ modules }: Configuration, texts: ReadonlyMap<string, string>): Remark[] {
  return modules
    .flatMap(({ files }) => files)
    .flatMap(({ path, text, json }) => (json && (texts.get(path) ?? text) !== text ? [json] : []))
    .filter(({ path, text }) => /(^|[/\\])cdk\.tf\.json$/.test(path) || GENERATED.test(text))
    .map((file) => {
      const message = `${file.path} looks generated, as by cdktf, so its generator would write the old configuration again.`;
      const help = 'Make the same changes in the program that generates it, before you run that again.';
      return warningOf('core/generated-file', { message, help }, { location: locate(file, 0) });
    });
}
