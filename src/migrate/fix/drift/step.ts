import type { AttributePath } from '../../../util/attribute-path.ts';
import type { JsonObject } from '../../../util/json.ts';
import { generatedArguments } from '../../engine/config/generated-arguments.ts';
import type { DriftedValue } from '../../engine/report.ts';
import type { Instance, Step } from '../../engine/route.ts';
import { sensitivePathsOf } from '../../engine/state/state-instance.ts';
import { refuseWhatStays, tellLimits, tellWhatIsLeft, valuesTaken } from './remarks.ts';
import { type Drifted, takeDrift } from './take.ts';

/** What `--drift` has taken of one guest, and what its state is to hold. */
export interface Taken {
  values: DriftedValue[];
  state: JsonObject;
  sensitivePaths: AttributePath[];
}

/** They run before the false diffs are ended, since a device that they declare may bring some. */
export function driftSteps(taken: Map<Instance, Taken>): Step[] {
  let guests: Drifted[] = [];
  const take: Step = {
    id: 'drift/not-taken',
    migrate(resource) {
      guests = takeDrift(resource);
      for (const guest of guests) {
        const { site, state } = guest;
        const { instance } = site;
        refuseWhatStays(resource, guest);
        if (state === instance.stored.attributes) continue;
        const context = { declared: site, schema: resource.schema };
        const sensitivePaths = sensitivePathsOf({ instance, way: { movePath: (path) => path } }, state, context);
        taken.set(instance, { values: valuesTaken(guest), state, sensitivePaths });
      }
    },
  };
  return [
    generatedArguments,
    take,
    { id: 'drift/left', migrate: (resource) => guests.forEach((guest) => tellWhatIsLeft(resource, guest)) },
    { id: 'drift/limit', migrate: (resource) => guests.forEach((guest) => tellLimits(resource, guest)) },
  ];
}
