import { expect, test } from 'vitest';
import { disk, lintVm } from '../../support/bpg.ts';

const replaced = (name: string) =>
  lintVm(
    { disk: [disk('scsi0', 0)] },
    { disk: [disk('scsi0', 0, { [name]: undefined })] },
    { actions: 'delete,create', after_unknown: { disk: [{ [name]: true }] } },
  );

test("a volume's name is assigned anew", () => {
  expect(replaced('path_in_datastore').verdictAt('disk')).toBe('noise');
});

test('a storage that is not known yet is real', () => {
  expect(replaced('datastore_id').verdictAt('disk')).toBe('real');
});
