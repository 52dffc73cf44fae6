import { attributeOf } from '../../../hcl/edit/body.ts';
import { mapResults, optionPiecesOf, templateText, type Piece } from '../../../hcl/edit/source-text.ts';
import { CICUSTOM_ORDER, inOrder, IPCONFIG_ORDER, IPCONFIGS } from '../../../providers/telmate/device-fields.ts';
import { has } from '../../../providers/telmate/releases.ts';
import { parseOptions } from '../../../pve/options.ts';
import type { ResourceDraft } from '../../engine/resource-draft.ts';
import type { Step } from '../../engine/route.ts';
import { convertAttribute } from '../../engine/values/convert.ts';

function reordered(text: string, order: string[]): string {
  const options = optionPiecesOf(text);
  const sorted = order.filter((key) => options?.has(key));
  if (!options || sorted.length < options.size || sorted.join() === [...options.keys()].join()) return text;
  return templateText(
    sorted.flatMap((key, at): Piece[] => [`${at > 0 ? ',' : ''}${key}=`, ...(options.get(key) ?? [])]),
  );
}

function reorder(vm: ResourceDraft, name: string, order: string[]): void {
  const attribute = attributeOf(vm.block, name);
  if (!attribute) return;
  attribute.text = mapResults(attribute.text, (result) => reordered(result, order));
  const keys = `[${order.map((key) => `"${key}"`).join(', ')}]`;
  convertAttribute(vm, vm.block, name, {
    value: (text) => (typeof text === 'string' && text ? inOrder(parseOptions(text), order) : text),
    expressions: ({ argument }) => {
      const joined = `join(",", flatten([for key in ${keys} : regexall("\\\\b\${key}=[^, ]+", ${argument})]))`;
      return [joined, `try(${joined}, null)`];
    },
    onlyIfNeeded: true,
  });
}

/** From 3.0.1-rc4 these come back from a refresh in a fixed order, and are compared as text. */
export const optionOrder: Step = {
  id: 'telmate/option-order',
  converts: [...IPCONFIGS, 'cicustom'],
  migrate(vm) {
    for (const name of IPCONFIGS) reorder(vm, name, IPCONFIG_ORDER);
    if (has(vm.target, 'reordersCicustom')) reorder(vm, 'cicustom', CICUSTOM_ORDER);
  },
};
