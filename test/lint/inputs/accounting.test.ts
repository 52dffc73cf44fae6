import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync, zipSync } from 'fflate';
import { PbfWriter } from 'pbf';
import { describe, expect, it } from 'vitest';
import { readPlans } from '../../../src/api/lint/read-plans.ts';
import { parsePlans } from '../../../src/lint/inputs/parse-plans.ts';
import { lintPlan } from '../../../src/lint/plan/lint-plan.ts';
import { fails } from '../../../src/lint/report.ts';
import { InputError } from '../../../src/util/errors.ts';
import { recording, scratchFolder } from '../../support/folders.ts';

const bytes = (path) => readFileSync(recording(path));
const file = (path) => bytes(path).toString();
const parse = (...parts) => parsePlans(Buffer.concat(parts.map((part) => Buffer.from(part))), 'input');
const rulesIn = async (content) =>
  (await parse(content)).flatMap((plan) => lintPlan(plan).findings).map(({ rule, verdict }) => `${rule} ${verdict}`);
const passes = (...parts) =>
  parse(...parts).then(
    (plans) => plans.every((plan) => !fails(lintPlan(plan), 'hazard')),
    (error) => (error instanceof InputError ? false : Promise.reject(error)),
  );
const prefixed = (prefix, text) => text.replace(/^/gm, prefix);

const GOOD = file('plans/telmate-tag-added/plan.txt');
const GOOD_JSON = file('plans/telmate-tag-added/plan.json');
const EMPTY = file('core/no-changes-tf1.11/plan.txt');
const BAD = file('plans/telmate-template-renamed/plan.txt');
const BAD_JSON = file('plans/telmate-template-renamed/plan.json');
const PREVIEW = file('pulumi/seed-memory/preview.txt');
const EVENTS = file('pulumi/seed-memory/events.jsonl');
const BAD_PREVIEW = file('pulumi/clone-source-replaces/preview.txt');
const BAD_DIGEST = file('pulumi/clone-source-replaces/preview.json');
const PLAN_FILE = bytes('terragrunt/plans/app/tfplan.tfplan');
const FAILURE = '\nError: Something new\n\nIt went wrong.\n';
const HARMLESS = Object.entries({ text: GOOD, JSON: GOOD_JSON, 'no changes': EMPTY, preview: PREVIEW, events: EVENTS });

describe('a harmless plan', () => {
  it.each(HARMLESS)('as %s passes in an ordinary log', async (_, plan) => {
    const before = [
      '##[group]Run terraform plan',
      `sed -n '/Terraform will perform the following actions:/,$p' plan.txt | grep "Plan: 0 to add, 0 to change, 0 to destroy"`,
      `jq '.resource_changes[]' plan.json || echo "Error: no plan"`,
      'Error: cache miss',
      'ERROR could not reach the mirror',
      '+resource "proxmox_vm_qemu" "web" {',
      '   Failed 1',
      '[prod] Nothing to plan here.',
    ];
    expect(await passes(`${before.join('\n')}\n${plan}\n\nError: Process completed with exit code 2.\n\nDone\n`)).toBe(
      true,
    );
  });

  it('passes beside its summary in a notice, and its copy in a workflow command', async () => {
    const copy = `::debug::stdout: ${GOOD.replaceAll('%', '%25').replaceAll('\n', '%0A')}`;
    expect(await passes(`${GOOD}${copy}\n::notice::${/^Plan:.*/m.exec(GOOD)[0]}\n`)).toBe(true);
  });

  it.each(
    Object.entries({
      text: BAD,
      'prefixed text': prefixed('[prod] ', BAD),
      'text at the level INFO': prefixed('INFO ', BAD),
      'text in a JSON string': JSON.stringify({ stdout: BAD }),
      'text in JSON lines': BAD.split('\n')
        .map((log) => JSON.stringify({ log }))
        .join('\n'),
      'text in a workflow command': `::debug::stdout: ${BAD.replaceAll('\n', '%0A')}`,
      'text on one line': BAD.slice(BAD.indexOf('Terraform will')).replaceAll('\n', ' '),
      'text in UTF-16': Buffer.from(`\ufeff${BAD}`, 'utf16le'),
      'a prefixed summary': '[prod] Plan: 2 to add, 0 to change, 2 to destroy.',
      'text of 0.11':
        '-/+ proxmox_vm_qemu.a (new resource required)\n      id: "1" => <computed> (forces new resource)',
      JSON: BAD_JSON,
      'JSON with a byte order mark': `\ufeff${BAD_JSON}`,
      'prefixed JSON': `prod: ${BAD_JSON}`,
      'JSON in an array': JSON.stringify([JSON.parse(BAD_JSON)], null, 2),
      'JSON in a string': JSON.stringify({ config: BAD_JSON }),
      'JSON of a later format': GOOD_JSON.replace(/"format_version": ?"1/, '"format_version":"2'),
      'events of plan -json': file('core/misc-tf1.15/events.jsonl'),
      'prefixed events': prefixed('[prod] ', file('core/misc-tf1.15/events.jsonl')),
      'a plan file': PLAN_FILE,
      'a preview': BAD_PREVIEW,
      'a prefixed preview': prefixed('[prod] ', BAD_PREVIEW),
      "a preview's JSON": BAD_DIGEST,
      "a preview's prefixed JSON": prefixed('[prod] ', BAD_DIGEST),
      "a preview's table": file('pulumi/seed-memory/preview-table.txt'),
      'a failure': FAILURE,
      'a prefixed failure': prefixed('[prod] ', FAILURE),
      'a boxed failure': prefixed('[prod] ', '╷\n│ Error: Something new\n╵'),
      'a failure without empty lines': 'x\nError: Inconsistent dependency lock file\nThe following',
      "Terragrunt's count of failures": '❯❯ Run Summary  2 units  554ms\n   ───\n   Succeeded    1\n   Failed       1',
    }),
  )('does not pass beside %s', async (_, other) => {
    for (const [form, plan] of HARMLESS) {
      expect(await passes(plan, '\n', other, '\n'), `after ${form}`).toBe(false);
      expect(await passes(other, '\n', plan), `before ${form}`).toBe(false);
    }
  });

  it('does not pass in UTF-16 with UTF-8 appended', async () => {
    expect(await passes(Buffer.from(`\ufeff${GOOD}`, 'utf16le'), BAD)).toBe(false);
  });

  it('does not pass beside a plan that breaks off', async () => {
    expect(await passes(GOOD, 'proxmox_vm_qemu.db: Refreshing state... [id=1]\n')).toBe(false);
    expect(await passes('Terraform will perform the following actions:\n', EMPTY)).toBe(false);
  });

  it.each([PREVIEW, PREVIEW.replace(/^Previewing.*\n/, ''), EVENTS])(
    '%#: is not merged with a second preview',
    async (text) => {
      expect(await parse(text, text)).toHaveLength(2);
    },
  );
});

it.each(['No changes. I only bumped the version.', 'This is a refresh-only plan, I think.'])(
  '"%s" is no plan',
  async (prose) => {
    await expect(parse(prose)).rejects.toThrow(/holds no plan/);
  },
);

describe('actions', () => {
  const withActions = (actions, json = BAD_JSON) =>
    json.replaceAll(/"actions": ?\["delete", ?"create"\]/g, `"actions":${JSON.stringify(actions)}`);
  const withKey = (entries) => JSON.stringify({ ...JSON.parse(GOOD_JSON), ...entries });
  /** Appends a field to the plan of a plan file. */
  function withField(field, write) {
    const entries = unzipSync(PLAN_FILE);
    const writer = new PbfWriter();
    writer.writeMessage(field, (_, message) => write(message), null);
    return zipSync({ ...entries, tfplan: Buffer.concat([entries.tfplan, writer.finish()]) });
  }
  const withCode = (code) =>
    withField(3, (resource) => {
      resource.writeStringField(13, 'x_y.a');
      resource.writeMessage(9, (_, change) => change.writeVarintField(1, code), null);
    });

  it.each(
    Object.entries({
      JSON: withActions(['purge']),
      'a list in JSON': withActions(['update', 'delete']),
      'open, of a managed resource': withActions(['open']),
      'a plan file': withCode(42),
      text: BAD.replaceAll('must be replaced', 'will be purged').replaceAll(/^-\/\+ resource/gm, '  x resource'),
      'a marker that contradicts its comment': GOOD.replace('  ~ resource', '-/+ resource'),
      Pulumi: PREVIEW.replace('(update)', '(purge)'),
    }),
  )('an unknown one is a hazard: %s', async (_, plan) => {
    expect(await rulesIn(plan)).toContain('core/unknown-action hazard');
  });

  it.each(
    Object.entries({
      'an unknown count': GOOD.replace('0 to destroy', '0 to destroy, 1 to purge'),
      "an unknown count of Pulumi's": PREVIEW.replace('2 unchanged', '1 to purge'),
      'an invocation that is only counted': GOOD.replace('0 to destroy.', '0 to destroy. Actions: 1 to invoke.'),
      'deferred changes in JSON': withKey({ deferred_changes: [{}] }),
      'deferred invocations in a plan file': withField(31, () => undefined),
      'deferred changes in text': `Note: This is a partial plan, parts can only be known in the next plan / apply cycle.\n${GOOD}`,
    }),
  )('%s makes the plan incomplete', async (_, plan) => {
    expect(await rulesIn(plan)).toContain('core/incomplete-plan hazard');
  });

  it.each([
    ['real', file('core/misc-tf1.15/plan.json')],
    ['real', file('core/misc-tf1.15/plan.txt')],
    ['hazard', withKey({ action_invocations: [{ type: 'proxmox_vm_stop', name: 'a' }] })],
    ['hazard', withField(30, (action) => action.writeStringField(1, 'module.a["x"].action.proxmox_vm_stop.a[0]'))],
    ['hazard', `${GOOD}\n  # action.proxmox_vm_stop.a will be invoked\n    action "proxmox_vm_stop" "a" {\n    }\n`],
  ])('%#: an invocation is %s', async (verdict, plan) => {
    expect(await rulesIn(plan)).toContain(`core/action-invoked ${verdict}`);
  });

  const OLD = 'plans/telmate-ipconfig-forces-replacement';
  const kept = (words, marker, counts) =>
    file(`${OLD}/plan.txt`)
      .replace('must be replaced', `must be replaced${words}`)
      .replace('-/+ resource', `${marker} resource`)
      .replace('1 to destroy', counts);
  const KEPT = {
    "OpenTofu's JSON": withActions(['forget', 'create'], file(`${OLD}/plan.json`)),
    "Terraform's JSON": withActions(['create', 'forget'], file(`${OLD}/plan.json`)),
    "OpenTofu's text": kept(
      ' - older instance will not be destroyed (lifecycle.destroy = false)',
      '  ./+',
      '0 to destroy, 1 to forget',
    ),
    "Terraform's text": kept(
      ', but the existing object will not be destroyed\n # (destroy = false is set in the configuration)',
      ' +/.',
      '0 to destroy',
    ),
  };

  it.each(Object.entries({ ...KEPT, "Terraform's plan file": withCode(9), "OpenTofu's plan file": withCode(10) }))(
    'a replacement under destroy = false is a create that forgets: %s',
    async (_, content) => {
      const [plan] = await parse(content);
      expect(plan.incomplete).toBeUndefined();
      expect(plan.changes.at(-1)).toMatchObject({ action: 'create', forgetsOld: true });
      expect(await rulesIn(content)).toContain('core/forgotten real');
    },
  );

  it.each(Object.entries(KEPT))('Telmate takes over the forgotten VM of the same name: %s', async (_, content) => {
    const [plan] = await parse(content);
    const named = [{ source: 'telmate/proxmox', version: JSON.parse(file(`${OLD}/labels.json`)).version }];
    const hazards = lintPlan(plan, { named }).findings.filter(({ verdict }) => verdict === 'hazard');
    expect(hazards.map(({ rule }) => rule)).toEqual(['telmate/existing-vm-adopted']);
  });

  it('Telmate takes over no forgotten VM of another name', async () => {
    const document = JSON.parse(KEPT["OpenTofu's JSON"]);
    document.resource_changes[0].change.after.name = 'another';
    expect(await rulesIn(JSON.stringify(document))).not.toContain('telmate/existing-vm-adopted hazard');
  });

  it('a forgotten guest keeps its id from the new one', async () => {
    const side = { vm_id: 100, node_name: 'pve1' };
    const change = { actions: ['forget', 'create'], before: side, after: side };
    const type = 'proxmox_virtual_environment_vm';
    expect(await rulesIn(withKey({ resource_changes: [{ address: `${type}.a`, type, change }] }))).toContain(
      'core/id-collision hazard',
    );
  });

  it('a plan file with something appended is refused', async () => {
    await expect(parse(PLAN_FILE, PLAN_FILE)).rejects.toThrow(InputError);
    await expect(parse(PLAN_FILE, BAD)).rejects.toThrow(InputError);
  });
});

describe("Terragrunt's log", () => {
  const unit = (name, text) =>
    prefixed(`time=2026-01-05UTC10:00:00Z level=stdout prefix=${name} tf-path=tofu msg=`, text) + '\n';

  it('is split by unit in the key-value format', async () => {
    const plans = await parse(unit('web', GOOD), unit('ci', BAD));
    expect(plans.map(({ unit, changes, incomplete }) => [unit, changes.length, incomplete])).toEqual([
      ['web', 1, undefined],
      ['ci', 2, undefined],
    ]);
  });

  it('needs a plan for each unit that it lists, and no error of its own', async () => {
    expect(await passes('- Unit web\n', unit('web', GOOD))).toBe(true);
    expect(await passes('- Unit web\n- Unit db\n', unit('web', GOOD))).toBe(false);
    expect(await passes(unit('web', GOOD), 'time=1 level=error prefix=db msg=No such dependency\n')).toBe(false);
  });
});

describe('a folder of plans', () => {
  const unitsIn = async (folder) => (await readPlans(folder)).map(({ unit }) => unit);

  it('has units in hidden folders and behind links, each once', async () => {
    const top = scratchFolder({
      'out/.stack/a/tfplan.json': GOOD_JSON,
      'out/web/plan.json': GOOD_JSON,
      'far/tfplan.json': BAD_JSON,
    });
    for (const [name, target] of Object.entries({ alias: 'web', linked: '../far', loop: '.' }))
      symlinkSync(target, join(top, 'out', name));
    expect(await unitsIn(join(top, 'out'))).toEqual(['.stack/a', 'web', 'linked']);
  });

  it.each([
    ['a broken link', (path) => symlinkSync('gone', path)],
    ['a link to itself', (path) => symlinkSync('db', path)],
    ['a unit that failed', (path) => mkdirSync(path)],
  ])('is refused for %s', async (_, make) => {
    const top = scratchFolder({ 'web/tfplan.json': GOOD_JSON });
    make(join(top, 'db'));
    await expect(readPlans(top)).rejects.toThrow(join(top, 'db'));
  });

  it('gives both plans of a unit if they differ', async () => {
    const top = scratchFolder({ 'web/tfplan.json': GOOD_JSON, 'web/tfplan.tfplan': PLAN_FILE });
    expect(await unitsIn(top)).toEqual(['web', 'web']);
  });
});
