import { guestKindOf } from '../providers/resource-types.ts';
import { either, say, type Phrase } from '../rules/phrase.ts';
import { shellWord } from '../util/shell.ts';
import type { Leftover } from './known-error.ts';
import type { LoggedError } from './logged-error.ts';

export interface Left {
  kind: 'nothing' | 'orphan' | 'tainted' | 'half-updated' | 'not-destroyed' | 'unknown';
  text: Phrase;
}

function afterCreate(leftover: Leftover, thing: string, address: string): Left {
  const orphan = `The ${thing} probably exists but is not in the state, so the next run would make a second one or fail on its id. Look for it in Proxmox VE, and delete or import it.`;
  const tainted = either(
    `The ${thing} exists and is tainted, so the next apply destroys and recreates it. To keep it, run: terraform untaint ${address}`,
    `The ${thing} exists and is only partly set up. Run "pulumi refresh", and read the next preview before you accept it.`,
  );
  switch (leftover) {
    case 'nothing':
      return { kind: 'nothing', text: `Nothing: the ${thing} was not created.` };
    case 'orphan':
      return { kind: 'orphan', text: orphan };
    case 'tainted':
      return { kind: 'tainted', text: tainted };
    case 'depends':
      return {
        kind: 'unknown',
        text: say`Nothing, if the create or clone call itself was refused. If a later step failed, the ${thing} exists partly set up, and the next {plan} shows whether it will be replaced. Look for it in Proxmox VE.`,
      };
    case 'unknown':
      return {
        kind: 'unknown',
        text: `The ${thing} may exist, partly set up, and may be missing from the state. Look for it before the next run.`,
      };
  }
}

/** What a failed run leaves of one resource. `address` is left out where several share the error. */
export function leftBy(error: LoggedError, leftover: Leftover, address?: string): Left {
  const { stage, operation, type, isReplacement } = error;
  const thing = !type || guestKindOf(type) ? 'guest' : 'resource';
  if (error.form === 'warning') return { kind: 'nothing', text: 'Nothing: a warning does not stop the run.' };
  if (operation === 'read' || (stage && stage !== 'apply' && stage !== 'destroy')) {
    return { kind: 'nothing', text: 'Nothing: the run had not begun to make changes.' };
  }
  if (operation === 'delete' || stage === 'destroy') {
    return {
      kind: 'not-destroyed',
      text: `The ${thing} is still in the state. It may have been shut down or deleted already.`,
    };
  }
  if (leftover === 'nothing' && operation !== 'create') {
    return { kind: 'nothing', text: `Nothing: the ${thing} is as it was.` };
  }
  const halfUpdated = say`The update may be partly made, and the state may already hold the new values. Compare the ${thing} with the next {plan}.`;
  if (operation === 'update') return { kind: 'half-updated', text: halfUpdated };
  const created = afterCreate(leftover, thing, address ? shellWord(address) : 'ADDRESS');
  if (operation === 'create') {
    return isReplacement ? { ...created, text: say`The old ${thing} is already destroyed. ${created.text}` } : created;
  }
  return {
    kind: 'unknown',
    text: say`The log does not show what was being done. An update may be partly made. After a create: ${created.text}`,
  };
}
