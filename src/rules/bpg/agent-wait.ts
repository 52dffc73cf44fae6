import { valueAt } from '../../util/attribute-path.ts';
import { say } from '../phrase.ts';
import { BPG_VMS, type ProviderRule } from '../rule.ts';

export const agentWait: ProviderRule = {
  id: 'bpg/agent-wait',
  summary: 'The guest agent is turned on, and the provider will wait for it.',
  ...BPG_VMS,
  actions: ['update'],
  attributes: ['agent'],
  checkPlan(change, report) {
    const isTurnedOn = change.linesAt('agent', 0, 'enabled').some(({ after }) => after === true);
    if (isTurnedOn && valueAt(change.after, ['agent', 0, 'wait_for_ip', 0, 'disabled']) !== true) {
      report.caveat(
        say`If the guest does not run the QEMU agent, every later {plan} waits for agent.timeout, 15 minutes by default.`,
      );
    }
  },
};
