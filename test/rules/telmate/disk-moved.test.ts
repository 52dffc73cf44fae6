import { expect, test } from 'vitest';
import { disk, lintUpdate, tree } from '../../support/telmate.ts';

const before = tree({ scsi0: disk({ format: 'qcow2' }) });

test('another format or storage copies the disk, with no restart', () => {
  for (const values of [{ format: 'raw' }, { format: 'qcow2', storage: 'nfs' }]) {
    const result = lintUpdate('rc6', before, tree({ scsi0: disk(values) }));
    expect([result.says('disk-moved'), result.impact]).toEqual(['real', 'change']);
  }
});

test('a smaller disk is not copied', () => {
  expect(lintUpdate('rc6', before, tree({ scsi0: disk({ size: '1G' }) })).says('disk-moved')).toBeUndefined();
});
