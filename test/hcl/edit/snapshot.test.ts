import { beforeAll, expect, it } from 'vitest';
import { DraftAttribute, draftFile } from '../../../src/hcl/edit/draft.ts';
import { snapshotOf, whileUnchanged } from '../../../src/hcl/edit/snapshot.ts';
import { initParser, parseFile } from '../../../src/hcl/parse.ts';

beforeAll(initParser);

const TEXT = `resource "a" "b" {
  disk {
    # why
    size = 1
    ssd  = true
  }
}
`;

const EDITS = {
  text: (disk) => (disk.items[0].text = '2'),
  name: (disk) => (disk.items[0].name = 'gigabytes'),
  after: (disk) => (disk.items[0].after = ' # more'),
  above: (disk) => (disk.items[0].above[0].text = '# because'),
  type: (disk) => (disk.type = 'dynamic'),
  labels: (disk) => disk.labels.push('disk'),
  opening: (disk) => (disk.opening = ' # first'),
  closing: (disk) => disk.closing.push({ text: '# last' }),
  items: (disk) => disk.items.reverse(),
  origin: (disk) => (disk.items[1] = new DraftAttribute('ssd', 'true')),
};

const draft = () => draftFile(parseFile('main.tf', TEXT)).items[0];

it.each(Object.keys(EDITS))('computes again after an edit of %s, and only then', (part) => {
  const block = draft();
  let runs = 0;
  const count = whileUnchanged(
    () => snapshotOf(block),
    () => ++runs,
  );
  expect([count(), count()]).toEqual([1, 1]);
  EDITS[part](block.items[0]);
  expect([count(), count()]).toEqual([2, 2]);
});

it('knows every part of a draft that can be edited', () => {
  const [disk] = draft().items;
  const parts = new Set([...Object.keys(disk), ...Object.keys(disk.items[0])]);
  expect(parts).toEqual(new Set([...Object.keys(EDITS), 'kind', 'start', 'end', 'bodyStart']));
});
