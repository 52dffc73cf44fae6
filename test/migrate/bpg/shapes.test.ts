import { expect, test } from 'vitest';
import { casesIn } from '../../support/folders.ts';
import { estateCopy, migrateFolder } from '../../support/migrations.ts';

// The real provider planned each of these results as "No changes", and its next update harmed no guest.
// After `vitest -u`, run `npm run lab:judge`.
test.each(casesIn('bpg-shapes'))('%s gives the judged result, and a second run changes nothing', async (name) => {
  const dir = estateCopy(`../bpg-shapes/${name}`);
  const result = await migrateFolder(dir, { to: 'bpg' });
  expect(result.blockers).toEqual([]);
  for (const [path, text] of Object.entries(result.files)) {
    await expect(text).toMatchFileSnapshot(`judged/${name}/${path}`);
  }
  await expect(result.stateText).toMatchFileSnapshot(`judged/${name}/terraform.tfstate`);

  result.write();
  const again = await migrateFolder(dir, { to: 'bpg' });
  expect([again.blockers, again.files, again.states]).toEqual([[], {}, []]);
});
