import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readPlans, rootModuleOf } from '../../../src/api/lint/read-plans.ts';
import { parsePlans } from '../../../src/lint/inputs/parse-plans.ts';
import { InputError } from '../../../src/util/errors.ts';
import { recording, scratchFolder } from '../../support/folders.ts';

const file = (path) => readFileSync(recording(path), 'utf8');
const parse = (content) => parsePlans(Buffer.from(content), 'input');
const refusalOf = async (content) => {
  const error = await parse(content).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  return error.message;
};

const PLAN_JSON = file('core/sensitive-tf1.11/plan.json');
const PLAN_TEXT = file('plans/bpg-disk-removed/plan.txt');

describe('what is not a plan', () => {
  it.each([
    ['nothing', ' \n', /is empty.*terraform show -json/],
    ['plan -json events', file('core/misc-tf1.15/events.jsonl'), /event stream.*terraform show -json/],
    ['a state', file('core/_states/v4-tf1.11.json'), /is a state file.*terraform plan -out/],
    ['a state of 0.11', file('core/_states/v3-tf0.11.json'), /is a state file/],
    ['show -json of a state', file('core/no-changes-tf1.11/show-state.json'), /given no plan file/],
    ['backend settings', file('core/_states/backend-pointer-tf1.11.json'), /backend settings/],
    ['an encrypted state', file('core/_states/encrypted-tofu1.11.json'), /encrypted OpenTofu state/],
    ['an encrypted plan', '{"meta":{},"encrypted_data":"AA==","encryption_version":"v0"}', /tofu show -json PLANFILE/],
    ['a stack export', file('pulumi/stack-7/stack.json'), /stack export.*pulumi preview --json/],
    ["Pulumi's table", file('pulumi/seed-memory/preview-table.txt'), /table view.*pulumi preview --json/],
    ['other JSON', '{"name":"tfpx"}', /JSON, but not a plan/],
    ['too long a text', '\n'.repeat(4_000_001), /limit for text/],
    ['HCL', file('plans/bpg-create/main.tf'), /holds no plan/],
    ['a diff without its resource', '      + memory = 2\n', /names no resource/],
    ['UTF-16 without a mark', Buffer.from(PLAN_TEXT, 'utf16le'), /byte order mark/],
    [
      'text of 0.11',
      'Terraform will perform the following actions:\n\n  + null_resource.a\n      id: <computed>\n\nPlan: 1 to add, 0 to change, 0 to destroy.',
      /0\.11/,
    ],
    [
      "the wrapper's output",
      `[command]/runner/_temp/terraform-bin show -json plan.tfplan\n${PLAN_JSON}::debug::Terraform exited with code 0.\n`,
      /terraform_wrapper: false/,
    ],
  ])('%s is refused with the way to the right input', async (_, content, message) => {
    expect(await refusalOf(content)).toMatch(message);
  });

  it('cut-off JSON is refused without a word of it', async () => {
    const message = await refusalOf(PLAN_JSON.slice(0, PLAN_JSON.indexOf('example-secret') + 20));
    expect(message).toMatch(/cut off/);
    expect(message).not.toMatch(/example/);
  });
});

describe('the log of a failed plan', () => {
  const failure = (error, type = 'proxmox_vm_qemu') => `╷\n│ Error: ${error}\n│ \n│   with ${type}.a,\n╵\n`;

  it('gives the changes before an error as an errored plan', async () => {
    expect(await parse(PLAN_TEXT + failure('Invalid reference'))).toMatchObject([{ incomplete: 'errored' }]);
  });

  it("is not taken from the CI system's own error", async () => {
    const [plan] = await parse(`${PLAN_TEXT}Error: Process completed with exit code 2.\n`);
    expect(plan.incomplete).toBeUndefined();
  });
});

describe('encodings', () => {
  it.each([
    ['JSON', PLAN_JSON],
    ['text', PLAN_TEXT],
  ])('%s reads the same with a byte order mark and in UTF-16', async (_, text) => {
    const clean = await parse(text);
    expect(await parse(`\ufeff${text}`)).toEqual(clean);
    expect(await parse(Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'))).toEqual(clean);
  });

  it("finds a preview's JSON among warnings, and refuses it if it is cut off", async () => {
    const preview = file('pulumi/seed-memory/preview.json');
    expect(await parse(`warning: A new version of Pulumi is available.\n${preview}`)).toMatchObject([
      { form: 'pulumi' },
    ]);
    expect(await refusalOf(preview.slice(0, 2000))).toMatch(/cut off/);
  });

  it('finds plan JSON on one line of a CI log', async () => {
    const log = `2025-03-01T10:20:30.1Z Run terraform show\n2025-03-01T10:20:30.2Z ${PLAN_JSON}`;
    expect((await parse(log))[0].changes).toEqual((await parse(PLAN_JSON))[0].changes);
  });
});

describe('Terragrunt', () => {
  const summary = (plans) =>
    plans.map(({ unit, incomplete, changes }) => [unit, incomplete, changes[0].before.output.unit]).sort();
  const NAMED = [
    ['app', undefined, 'app'],
    ['db', undefined, 'db'],
  ];

  it.each(['core/terragrunt1.0-run-all-color/plan.txt', 'terragrunt/json-log.txt', 'terragrunt/plans'])(
    '%s gives a plan for each unit',
    async (path) => expect(summary(await readPlans(recording(path)))).toEqual(NAMED),
  );

  it.each(['show.txt', 'forward.txt'])('%s gives its plans without the names of their units', async (path) => {
    expect(summary(await readPlans(recording('terragrunt', path)))).toEqual(
      NAMED.map(([, ...rest]) => [undefined, ...rest]),
    );
  });

  it('sorts out lines that interleave', async () => {
    const lines = file('core/terragrunt1.0-run-all-color/plan.txt').split('\n');
    const [app, db] = ['[app]', '[db]'].map((unit) => lines.filter((line) => line.includes(unit)));
    expect(summary(await parse(app.flatMap((line, index) => [line, db[index]]).join('\n')))).toEqual(NAMED);
  });

  it('names the unit that failed', async () => {
    await expect(parse(file('terragrunt/failed.txt'))).rejects.toMatchObject({ errors: [{ unit: 'db' }] });
  });

  it('takes a unit that stops while refreshing for a fragment', async () => {
    const log = '10:26:40.459 STDOUT [db] tofu: terraform_data.x: Refreshing state... [id=1]';
    expect(await parse(log)).toMatchObject([{ unit: 'db', incomplete: 'fragment' }]);
  });

  it("looks for a unit's HCL in its own folder", () => {
    const folder = scratchFolder({ 'app/main.tf': '' });
    expect(rootModuleOf({ unit: 'app' }, folder)).toBe(join(folder, 'app'));
    expect(rootModuleOf({ unit: 'db' }, folder)).toBe(folder);
  });

  it('refuses a folder without plans', async () => {
    await expect(readPlans(scratchFolder())).rejects.toThrow(/--json-out-dir/);
  });
});
