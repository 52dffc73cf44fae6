// In a file of its own, since nothing here may have loaded the parser.
import { expect, it } from 'vitest';
import { previewOf } from '../../src/report/migration-diff.ts';
import { Masker } from '../../src/util/masker.ts';

it('shows a new file before any HCL was read', async () => {
  const file = { path: 'main.tf', before: '', after: 'locals {}\n' };
  expect(await previewOf([file], [], new Masker({}), 0)).toContain('+locals {}');
});
