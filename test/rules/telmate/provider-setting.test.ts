import { expect, test } from 'vitest';
import { lintUpdate } from '../../support/telmate.ts';

test('a new time-out is noise, and an attribute that tfpx does not know is real', () => {
  const result = lintUpdate('rc8', {}, { agent_timeout: 90, some_timeout: 90 });
  expect([result.verdictAt('agent_timeout'), result.verdictAt('some_timeout')]).toEqual(['noise', 'real']);
});
