import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { unzipSync, zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { parsePlans } from '../../../src/lint/inputs/parse-plans.ts';
import { lockedProviders } from '../../../src/hcl/lock-file.ts';
import { markedPaths } from '../../../src/terraform/marks.ts';
import { readPlanFile } from '../../../src/terraform/plan-file/read.ts';
import { formatPath } from '../../../src/util/attribute-path.ts';
import { InputError } from '../../../src/util/errors.ts';
import { casesIn, recording } from '../../support/folders.ts';

const bytesOf = (name) => readFileSync(recording('plan-files', name, 'plan.tfplan'));
const read = async (folder, file) => (await parsePlans(readFileSync(recording(folder, file)), file))[0];
const spelled = (paths) => paths.map(formatPath).sort();

const comparable = ({ changes }) =>
  changes
    .toSorted((one, other) => one.address.localeCompare(other.address))
    .map((change) => ({
      ...change,
      afterUnknown: spelled(markedPaths(change.afterUnknown)),
      beforeSensitive: spelled(markedPaths(change.beforeSensitive)),
      afterSensitive: spelled(markedPaths(change.afterSensitive)),
      replacePaths: spelled(change.replacePaths),
    }));

describe('a plan file', () => {
  it.each(casesIn('plan-files'))('%s holds the changes that show -json prints', async (name) => {
    const binary = await read(`plan-files/${name}`, 'plan.tfplan');
    expect(binary.form).toBe('binary');
    expect(comparable(binary)).toEqual(comparable(await read(`plan-files/${name}`, 'plan.json')));
  });

  it('is read from Terraform 0.13, which wrote an address in parts', async () => {
    const values = (plan) =>
      comparable(plan).map(({ address, action, before, after }) => ({ address, action, before, after }));
    const [binary, json] = [
      await read('core/modules-tf0.13', 'plan.tfplan'),
      await read('core/modules-tf0.13', 'plan.json'),
    ];
    expect(binary.changes).toHaveLength(4);
    expect(values(binary)).toEqual(values(json));
  });

  it('is read from Terraform 1.15, with unknown blocks', async () => {
    const values = (plan) => comparable(plan).map(({ after, afterUnknown }) => ({ after, afterUnknown }));
    const [binary, json] = [await read('core/misc-tf1.15', 'plan.tfplan'), await read('core/misc-tf1.15', 'plan.json')];
    expect(values(binary)).toEqual(values(json));
  });

  it("gives its modules' files by folder, its lock file and its variables", () => {
    const { files } = readPlanFile(bytesOf('tofu-bpg-speed-zeros'), 'plan');
    expect([...files.keys()].sort()).toEqual(['.terraform.lock.hcl', 'main.tf', 'modules/vm/main.tf']);
    expect(files.get('main.tf')).toBe(readFileSync(recording('plans/bpg-speed-zeros/main.tf'), 'utf8'));
    expect(lockedProviders(files.get('.terraform.lock.hcl'))).toMatchObject([{ source: expect.stringMatching(/bpg/) }]);
    expect(readPlanFile(bytesOf('terraform-dynamic-values'), 'plan').variables).toEqual({ step: '2' });
  });

  it("is partial after -target, which OpenTofu's JSON does not say", () => {
    expect(readPlanFile(bytesOf('tofu-targeted'), 'plan').incomplete).toBe('targeted');
    expect(readPlanFile(bytesOf('terraform-dynamic-values'), 'plan').incomplete).toBeUndefined();
  });

  it('is refused if it is cut off, or is another archive', () => {
    expect(() => readPlanFile(bytesOf('tofu-targeted').subarray(0, 900), 'plan')).toThrow(/damaged.*show -json/);
    expect(() => readPlanFile(zipSync({ 'plan.json': new Uint8Array(1) }), 'plan')).toThrow(/not a plan file/);
    expect(() => readPlanFile(zipSync({ tfplan: new Uint8Array() }), 'plan')).toThrow(/damaged/);
  });

  it('is refused before it is unpacked if it declares more than the limit', () => {
    const archive = Buffer.from(zipSync({ tfplan: new Uint8Array(2 ** 20) }, { level: 0 }));
    const UNCOMPRESSED_SIZE = 24;
    archive.writeUInt32LE(2 ** 30, archive.indexOf('PK\x01\x02') + UNCOMPRESSED_SIZE);
    expect(() => readPlanFile(archive, 'plan')).toThrow(/limit of 500 MiB/);
  });

  it('gives a plan or a refusal whatever its bytes are', () => {
    const { tfplan } = unzipSync(bytesOf('terraform-dynamic-values'));
    const edits = fc.array(fc.tuple(fc.nat(tfplan.length - 1), fc.nat(255)), { minLength: 1, maxLength: 4 });
    const property = fc.property(edits, (changes) => {
      const damaged = tfplan.slice();
      for (const [offset, byte] of changes) damaged[offset] = byte;
      try {
        expect(readPlanFile(zipSync({ tfplan: damaged }, { level: 0 }), 'plan').form).toBe('binary');
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});
