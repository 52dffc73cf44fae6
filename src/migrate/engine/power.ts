import { GUEST_LIST, LIST_GUESTS } from '../../pve/facts.ts';
import { optionsOf } from '../../pve/settings.ts';
import { shellWord } from '../../util/shell.ts';
import type { Message } from './report.ts';
import type { Instance, Step } from './route.ts';
import { guestSites } from './site.ts';

/** Why a guest runs or does not, where neither the guest facts nor a refresh say so. Nothing, if there is no evidence. */
function evidenceOf({ guest, stored: { attributes: old } }: Instance): [runs: boolean, why: string] | undefined {
  if (guest?.settings.get('template') === '1') return [false, 'it is a template'];
  if (old.ssh_host) return [true, 'it reported an address'];
  if (guest?.ha?.state === 'started') return [true, 'high availability keeps it started'];
  if (guest?.kind === 'container' ? (old.start ?? old.started) === true : old.oncreate !== false)
    return [true, 'Terraform started it'];
  const wouldReport = old.agent === 1 && old.define_connection_info === true;
  return wouldReport && !guest?.settings.has('onboot')
    ? [false, 'Terraform never started it, it does not start with its node, and its agent never reported an address']
    : undefined;
}

/** With no evidence it is as Terraform left it, which `powerStep` keeps out of the HCL. */
export const isRunning = (instance: Instance): boolean => instance.guest?.running ?? evidenceOf(instance)?.[0] ?? false;

export const hasRunningAgent = (instance: Instance): boolean =>
  instance.guest?.kind === 'vm' && optionsOf(instance.guest, 'agent').enabled === '1' && isRunning(instance);

const STOPPED_OR_UNKNOWN = new Set<unknown>([false, 'false', 'stopped', undefined]);

const withWayOut = ({ guest }: Instance, message: string): Message => ({
  message,
  help: `Pass --from-api. Or run \`ssh root@${shellWord(guest?.node ?? 'NODE')} ${LIST_GUESTS} > ${GUEST_LIST}\` in the folder of --guest-configs.`,
});

/** The target enforces the power state at every apply. `names` are its attributes for that, and come before the match. */
export function powerStep(id: string, names: readonly string[]): Step {
  return {
    id,
    check(instance, report) {
      const [runs, why] = (instance.guest?.running === undefined && evidenceOf(instance)) || [];
      // A container that Terraform started is declared as it was, and a template cannot run.
      if (!why || instance.guest?.kind === 'container') return;
      const [state, harm] = runs ? ['running', 'start it'] : ['stopped', 'shut it down'];
      const message = `The VM is written as ${state}, because ${why}. If that has changed, the next plan offers to ${harm}.`;
      report.warn(withWayOut(instance, message));
    },
    migrate(resource) {
      for (const site of guestSites(resource)) {
        const { instance } = site;
        if (isRunning(instance) || instance.facts?.running === false) continue;
        if (names.some((name) => resource.ignores([name]))) continue;
        const isRecorded = instance.recorded?.running === false;
        // Where the old HCL had a refresh's word enforced already, the migration changes nothing.
        const mayBeEnforced = names.some((name) => STOPPED_OR_UNKNOWN.has(site.value(name)));
        if (isRecorded ? mayBeEnforced : evidenceOf(instance)) continue;
        const doubt = isRecorded
          ? 'The last refresh found it stopped, but the HCL asks for it to run'
          : 'Terraform did not start it, but somebody else may have';
        const message = `Nothing tells whether the guest runs. ${doubt}. Written as stopped, it would be shut down by the next apply.`;
        resource.refuse({ instance, ...withWayOut(instance, message) });
      }
    },
  };
}
