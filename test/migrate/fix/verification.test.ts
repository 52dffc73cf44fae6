import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { judgePlans } from '../../../src/migrate/fix/verification.ts';
import { recording } from '../../support/folders.ts';
import { inRun } from '../../support/masking.ts';

/** A recorded plan whose only line is the spelling of `tags`, with `values` on top of what it asks for. */
function plan(values: object, actions = ['update'], outputs = {}) {
  const document = JSON.parse(readFileSync(recording('plans', 'telmate-tags-case', 'plan.json'), 'utf8'));
  const { change } = document.resource_changes[0];
  Object.assign(change, { actions, after: { ...change.after, ...values } });
  return JSON.stringify({ ...document, output_changes: outputs });
}

const FIXED = { tags: 'prod;web' };
const EDIT = { memory: 12288 };
const EMPTY = plan(FIXED, ['no-op']);

async function judge(before: string, after: string) {
  const locked = [{ source: 'telmate/proxmox', version: '3.0.2-rc08' }];
  const { blockers, notes } = await inRun(() => judgePlans({ before, after }, { locked }, [], [], {}));
  return [...blockers, ...notes].map(({ rule, message }) => `${rule}: ${message}`);
}

test('it accepts a plan that is now empty, or holds only the edits that were pending', async () => {
  expect(await judge(plan({}), EMPTY)).toEqual([]);
  expect(await judge(plan(EDIT), plan({ ...FIXED, ...EDIT }))).toEqual([]);
});

test.each([
  ['an edit has gone', plan(EDIT), EMPTY, 'would no longer change memory'],
  [
    'an edit has another value',
    plan(EDIT),
    plan({ ...FIXED, memory: 1536 }),
    'would no longer change memory, and would also change memory',
  ],
  ['a change has come', plan({}), plan({ ...FIXED, ...EDIT }), 'would also change memory'],
  ['the guest would be replaced', plan({}), plan(FIXED, ['delete', 'create']), 'would replace it, and not update it'],
  [
    'an output would change',
    plan({}),
    plan(FIXED, ['no-op'], { tags: { actions: ['update'] } }),
    'would change the output "tags"',
  ],
])('it refuses if %s', async (_, before, after, fault) => {
  expect(await judge(before, after)).toEqual([`core/rehearsal: After the edits, the plan ${fault}.`]);
});

test('it names a false diff that is left', async () => {
  expect(await judge(plan({}), plan({}))).toEqual(['fix/left: A false diff stays in the plan: tags.']);
});
