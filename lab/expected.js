// Judges the migrations that the tests expect.
import { cpSync, existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { foldersIn } from './files.js';
import { newestOf } from './generator/releases.js';
import { judge } from './judge.js';
import { mapInParallel } from './processes.js';
import { inUsersCopy } from './score/tfpx.js';
import { absentReleases, providerSource } from './terraform.js';

const TESTS = fileURLToPath(new URL('../test', import.meta.url));

/** Each result's `files` are those that the migration changes in the recorded `estate`. */
export function expectedResults(tests = TESTS) {
  const recordings = foldersIn(join(tests, 'recordings'));
  const resultOf = (files, name, target) => {
    const estate = recordings.map((group) => join(group, name)).find((dir) => existsSync(join(dir, 'world.json')));
    return { name: `${name}/${target}`, files, estate, target };
  };
  return [
    ...foldersIn(join(tests, 'expected')).flatMap((estate) =>
      foldersIn(estate).map((files) => resultOf(files, basename(estate), basename(files))),
    ),
    ...foldersIn(join(tests, 'migrate/bpg/judged')).map((files) => resultOf(files, basename(files), newestOf('bpg'))),
  ];
}

async function judgeResult({ files, estate, target }) {
  if (!estate) return { ok: false, verdict: 'no recording of that name has a world.json', details: [] };
  return inUsersCopy(estate, (copy) => {
    cpSync(files, copy, { recursive: true });
    return judge(copy, { worldFile: join(estate, 'world.json'), target });
  });
}

/** Prints each verdict, then what was skipped. True if none failed. */
export async function judgeExpected(only) {
  const results = expectedResults().filter(({ name }) => only.test(name));
  console.log(`Judging ${results.length} expected results, with providers from ${providerSource()}.`);
  const absent = await absentReleases(results.map(({ target }) => target));
  const verdicts = await mapInParallel(
    results.filter(({ target }) => !absent.has(target)),
    async (result) => {
      const { ok, verdict, details } = await judgeResult(result);
      console.log([`${ok ? 'ok  ' : 'FAIL'} ${result.name}: ${verdict}`, ...(ok ? [] : details)].join('\n'));
      return ok;
    },
  );
  for (const [release, error] of absent) {
    const names = results.filter(({ target }) => target === release).map(({ name }) => `  ${name}`);
    console.log([`\nSKIPPED, because ${release} cannot be installed:`, ...names, error].join('\n'));
  }
  const failed = verdicts.filter((ok) => !ok).length;
  console.log(`\n${verdicts.length - failed} passed, ${failed} failed, ${results.length - verdicts.length} skipped`);
  if (verdicts.length === 0) throw new Error('Nothing was judged.');
  return failed === 0;
}
