import { expect, onTestFinished, test, vi } from 'vitest';
import { progress } from '../../src/cli/print.ts';

test('on a pipe, only a slow step is named, and again while it lasts', async () => {
  vi.useFakeTimers();
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => {
    write.mockRestore();
    vi.useRealTimers();
  });
  const show = await progress();
  show('init');
  vi.advanceTimersByTime(1000);
  show('plan');
  vi.advanceTimersByTime(40_000);
  show(undefined);
  vi.advanceTimersByTime(60_000);
  expect(write.mock.calls).toEqual([['tfpx: plan (5 s so far)\n'], ['tfpx: plan (35 s so far)\n']]);
});
