import { attributeOf, blocksOf, contentOf, typeOf } from '../../../hcl/edit/body.ts';
import type { DraftBlock } from '../../../hcl/edit/draft.ts';
import { formatRelease } from '../../../providers/releases.ts';
import type { BlockSchema } from '../../../providers/schema.ts';
import { convertTo } from '../../../providers/schema-fit.ts';
import type { ResourceDraft } from '../resource-draft.ts';
import type { Step } from '../route.ts';
import { knownValues } from '../values/convert.ts';

const META = /^(count|for_each|provider|depends_on|lifecycle|provisioner|connection)$/;

function checkBody(resource: ResourceDraft, body: DraftBlock, schema: BlockSchema, prefix: string): void {
  const { source, target } = resource;
  const { provider, version } = target;
  const refuse = (at: DraftBlock['items'][number], path: string, problem: string, help: string): void =>
    resource.refuse({ at, path, message: `${provider} ${version} ${problem}.`, help });
  for (const item of body.items) {
    const name = item.kind === 'block' ? typeOf(item) : item.name;
    const [attribute, nested, path] = [schema.attributes.get(name), schema.blocks.get(name), prefix + name];
    if (prefix === '' && META.test(name)) continue;
    if (item.kind === 'block' && nested) checkBody(resource, contentOf(item), nested, `${path}.`);
    // bpg's NICs may be written as a list too.
    else if (nested && name === 'network_device') continue;
    else if (!attribute?.optional && !attribute?.required) {
      // It is the user's own argument for a release that tfpx does not know, and that release stays.
      const mayBeNew = source.newer !== undefined;
      if (mayBeNew && source.provider === provider) continue;
      const help = mayBeNew
        ? `It may be new in ${formatRelease(source)}. Take it out, migrate, and then set its counterpart.`
        : 'Check its spelling, or delete it.';
      refuse(item, path, `does not accept ${path}, and tfpx knows no counterpart`, help);
    } else if (
      item.kind === 'attribute' &&
      knownValues(resource, body, name).some((value) => convertTo(attribute.type, value) === undefined)
    ) {
      refuse(item, path, `needs a value of type ${JSON.stringify(attribute.type)} for ${path}`, 'Correct the value.');
    }
  }
  for (const [name, { required }] of schema.attributes) {
    if (required && !attributeOf(body, name) && blocksOf(body, name).length === 0)
      refuse(body, prefix + name, `requires ${prefix}${name}`, 'Set it.');
  }
}

/** The last step of every route: HCL that the target would refuse is never written. */
export const schemaCheck: Step = {
  id: 'core/schema',
  migrate: (resource) => checkBody(resource, resource.block, resource.schema, ''),
};
