// `plan -generate-config-out` writes every value of the state as an argument. The providers refuse many of their own.
import { attributesOf, blocksOf, contentOf, insertAt, remove, typeOf } from '../../../hcl/edit/body.ts';
import { DraftAttribute, DraftBlock } from '../../../hcl/edit/draft.ts';
import { sourceOf } from '../../../hcl/edit/source-text.ts';
import { PROVIDERS } from '../../../providers/index.ts';
import type { Fields } from '../../../providers/fields.ts';
import type { BlockSchema } from '../../../providers/schema.ts';
import { isZero } from '../../../util/json.ts';
import { isImported } from '../imported.ts';
import type { Step } from '../route.ts';
import { guestSites } from '../site.ts';

/** People do not write as many. */
const GENERATED_NULLS = 2;

/** bpg's NICs are generated as a list of objects, each of which must name every attribute. */
function listAsBlocks(body: DraftBlock, list: DraftAttribute): void {
  const { expression, text, name } = list;
  if (expression.kind !== 'tuple') return;
  const objects = expression.elements.filter((element) => element.kind === 'object');
  if (objects.length < expression.elements.length) return;
  const at = body.items.indexOf(list);
  const firstBlock = body.items.findIndex((item, index) => index > at && item.kind === 'block');
  for (const { entries } of objects.toReversed()) {
    const items = entries.map(({ key, value }) => new DraftAttribute(sourceOf(text, key), sourceOf(text, value)));
    insertAt(body, new DraftBlock(name, items), firstBlock < 0 ? at + 1 : firstBlock);
  }
  remove(body, list);
}

function tidy(body: DraftBlock, schema: BlockSchema, fields: Fields, prefix: string): void {
  for (const attribute of attributesOf(body)) {
    const { name, text } = attribute;
    const [field, usual] = [fields.at(prefix + name), fields.defaultAt(prefix + name)];
    const saysNothing = /^(0|""|\[\]|\{\})$/.test(text) || (text === 'false' && isZero(usual));
    if (schema.blocks.has(name)) listAsBlocks(body, attribute);
    else if (schema.attributes.get(name)?.optional && (saysNothing || field?.role === 'read-only'))
      remove(body, attribute);
  }
  for (const block of blocksOf(body)) {
    const nested = schema.blocks.get(typeOf(block));
    if (nested) tidy(contentOf(block), nested, fields, `${prefix}${typeOf(block)}.`);
  }
}

/** Takes out the empty and read-only values. The match with the guest puts back those that matter. */
export const generatedArguments: Step = {
  id: 'core/generated-hcl',
  migrate(resource) {
    const { block, schema, source, sites } = resource;
    const isGenerated = attributesOf(block).filter(({ text }) => text === 'null').length >= GENERATED_NULLS;
    const imported = guestSites(resource).filter(({ instance }) => isImported(instance));
    if (!isGenerated || imported.length < sites.length) return;
    tidy(block, schema, PROVIDERS[source.provider].fields(block.labels[0] ?? '', source), '');
    resource.note({
      message: 'The generated arguments that are empty or read-only were taken out, since the provider refuses some.',
      help: 'The rest stays as Terraform wrote it.',
    });
  },
};
