import type { CoreRule } from '../rule.ts';

export const actionInvoked: CoreRule = {
  id: 'core/action-invoked',
  summary: 'Applying invokes an action block, whose effect the plan does not show.',
  checkWholePlan({ invocations = [] }, report) {
    const types = new Map(invocations.map(({ type, name }) => [`action.${type}.${name}`, type]));
    for (const [address, type] of types) {
      const message = `Applying invokes ${address}. The plan does not show what that does.`;
      if (!type.startsWith('proxmox_')) report.real({ message, help: 'Check what the action does.' });
      else {
        report.hazard({
          message: `${message} It may stop or alter a guest.`,
          help: 'Check what the action does. If you invoke it on purpose, lower the level of this rule in the config file.',
        });
      }
    }
  },
};
