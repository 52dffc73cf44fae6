import { expect, test } from 'vitest';
import { casesIn } from '../../support/folders.ts';
import { estateCopy, migrateFolder } from '../../support/migrations.ts';

// The real provider planned each of these results as "No changes", and its next update harmed no guest.
// After `vitest -u`, have it judge every changed result again.
test.each(casesIn('bpg-shapes'))('%s gives the judged result, and a second run changes nothing', async (name) => {
  const dir = estateCopy(`../bpg-shapes/${name}`);
  const result = await migrateFolder(dir, { to: 'bpg' });
  expect(result.blockers).toEqual([]);
  await expect(result.files['main.tf']).toMatchFileSnapshot(`judged/${name}/main.tf`);
  await expect(result.stateText).toMatchFileSnapshot(`judged/${name}/terraform.tfstate`);

  result.write();
  const again = await migrateFolder(dir, { to: 'bpg' });
  expect([again.blockers, again.files, again.states]).toEqual([[], {}, []]);
});
