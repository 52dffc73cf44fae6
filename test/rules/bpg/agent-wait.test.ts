import { expect, test } from 'vitest';
import { lintVm } from '../../support/bpg.ts';

const agent = (enabled: boolean) => ({ agent: [{ enabled }] });

test('turning the agent on is a caveat, and turning it off is none', () => {
  expect(lintVm(agent(false), agent(true)).caveats).toEqual([expect.stringContaining('agent.timeout')]);
  expect(lintVm(agent(true), agent(false)).caveats).toEqual([]);
});
