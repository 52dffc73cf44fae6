import { attributeOf } from '../../../hcl/edit/body.ts';
import { stringIn } from '../../../util/json.ts';
import type { Step } from '../../engine/route.ts';

/** No provider can read these from PVE, so the new state takes them from the HCL. An edit that waits must not be lost so. */
export function pendingReplacement(names: string[]): Step {
  return {
    id: 'telmate-to-bpg/pending-replacement',
    migrate(resource) {
      for (const site of resource.sites) {
        for (const name of names.filter((each) => !resource.ignores([each]))) {
          const [written, stored] = [site.value(name), site.instance?.stored.attributes[name]].map(stringIn);
          if (!written || !stored || written.trim() === stored.trim()) continue;
          resource.refuse({
            at: attributeOf(resource.block, name),
            instance: site.instance,
            path: name,
            message: `${name} in the HCL is not what the guest was made with, so Telmate would replace it.`,
            help: 'Apply that first, put back what the state has, or add it to ignore_changes.',
          });
        }
      }
    },
  };
}
