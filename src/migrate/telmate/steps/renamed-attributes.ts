import { attributeOf, renameAttribute } from '../../../hcl/edit/body.ts';
import { isIn, type Span } from '../../../providers/span.ts';
import { renamesIn, type Renamed } from '../../../providers/telmate/fields.ts';
import type { Step } from '../../engine/route.ts';

function stepFor({ old, name, since }: Renamed): Step {
  return {
    id: `telmate/${name.replaceAll('_', '-')}`,
    since,
    converts: [old],
    migrate(resource) {
      const at = attributeOf(resource.block, old);
      if (at && attributeOf(resource.block, name))
        return resource.refuse({ at, message: `Both ${old} and ${name} are set.`, help: `Delete ${old}.` });
      renameAttribute(resource.block, old, name);
      resource.renames.set(old, { read: `@.${name}` });
    },
  };
}

/** A step for each rename in the field table that came within `span`. The name `cpu` was used again, and has its own. */
export function renamedAttributes(type: string, span: Span = {}): Step[] {
  return renamesIn(type)
    .filter(({ old, since }) => old !== 'cpu' && isIn({ version: since }, span))
    .map(stepFor);
}
