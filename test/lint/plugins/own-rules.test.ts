import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { tfpx } from '../../support/cli.ts';
import { recording } from '../../support/folders.ts';
import { library } from '../../support/library.ts';
import { entry, planJson } from '../../support/made-plans.ts';
import { project, QUEUE, queueText, queueUpdate } from '../../support/policy.ts';

const pluginOf = (...rules: string[]) => `export default { rules: [${rules.join(',\n')}] };`;
const rule = (body: string, id = 'acme/check') =>
  `{ id: '${id}', summary: 'Ours.', actions: ['create', 'update', 'replace', 'delete', 'no-op'], checkPlan(change, report) { ${body} } }`;
const withPlugin = (code: string, plan = queueUpdate({ size: 1 }, { size: 2 }), config: object = {}, files = {}) =>
  project({ plugins: ['./policy.mjs'], ...config }, { 'policy.mjs': code, plan, ...files });

const WORDS = `message: 'It is wrong.', help: 'Mend it.'`;
const HAZARD = `report.hazard({ ${WORDS} });`;
const ALL_NOISE = pluginOf(rule(`report.noise({ lines: change.lines, ${WORDS} }); report.noise({ ${WORDS} });`));

describe('in a plan', () => {
  test('a rule sees each of many alike resources, also one that nothing happens to', async () => {
    const { resource_changes: changes, ...rest } = JSON.parse(
      readFileSync(recording('plans/telmate-memory-raised/plan.json'), 'utf8'),
    );
    const alike = Array.from({ length: 40 }, (_, at) => ({ ...changes[0], address: `proxmox_vm_qemu.vm[${at}]` }));
    const plan = JSON.stringify({ ...rest, resource_changes: [...alike, entry(QUEUE, 'no-op')] });
    const code = pluginOf(rule(`if (/\\[(7|39)\\]|jobs/.test(change.resource.address)) ${HAZARD}`));
    const { report } = await withPlugin(code, plan).lintPlan();
    expect(report.resources.filter(({ verdict }) => verdict === 'hazard').map(({ address }) => address)).toEqual([
      'proxmox_vm_qemu.vm[7]',
      'proxmox_vm_qemu.vm[39]',
      QUEUE,
    ]);
    expect([report.summary.hazard, report.ownRules]).toEqual([3, [{ rule: 'acme/check', summary: 'Ours.' }]]);
  });

  test("noise on another provider's line makes its update idle", async () => {
    const { report } = await withPlugin(ALL_NOISE).lintPlan();
    expect(report.resources).toMatchObject([{ verdict: 'noise', impact: 'none', changes: [{ rule: 'acme/check' }] }]);
  });

  test('the worst claim on a line wins, in any order', async () => {
    const claim = (verdict: string, id: string) => rule(`report.${verdict}({ lines: change.lines, ${WORDS} });`, id);
    const code = pluginOf(claim('noise', 'acme/a'), claim('real', 'acme/b'));
    const noise = [{ type: 'example_queue', path: 'name', equal: 'case', reason: 'So it is.' }];
    const { verdictAt, rules } = await withPlugin(code, queueUpdate({ name: 'A' }, { name: 'a' }), {
      noise,
    }).lintPlan();
    expect([verdictAt('name'), rules]).toEqual(['real', ['core/similar-values', 'acme/b']]);
  });

  test.each([
    'telmate-backup-switched-off',
    'telmate-memory-raised',
    'telmate-tainted-replacement',
    'bpg-keys-newline-replaces',
    'bpg-noise-edit-and-hazard',
    '../core/actions-tf1.11',
  ])('noise claimed for all of %s lowers no resource', async (name) => {
    const plans = [recording('plans', name, 'plan.json')];
    const { lintPlan } = withPlugin(ALL_NOISE);
    const [own, plain] = [await lintPlan({ plans }), await lintPlan({ plans, plugins: false })];
    const harmOf = ({ report }) =>
      report.resources
        .filter(({ address, action }) => action !== 'no-op' && (action !== 'update' || address.includes('proxmox')))
        .map(({ verdict, impact }) => [verdict, impact]);
    expect(harmOf(own)).toEqual(harmOf(plain));
    expect(own.findings).toEqual(expect.arrayContaining(plain.findings));
    expect(own.rules).toContain('acme/check');
  });

  test('allowing its hazard does not let a built-in one through', async () => {
    const allow = [{ rule: 'acme/check', address: '*', reason: 'Meant.' }];
    const { lintPlan } = withPlugin(pluginOf(rule(HAZARD)), undefined, { allow });
    expect(library.fails((await lintPlan()).report)).toBe(false);
    const { report } = await lintPlan({ plans: [recording('plans/bpg-disk-removed/plan.json')] });
    expect(library.fails(report)).toBe(true);
  });

  test('plan text says that it shows a part', async () => {
    const plan = queueText('~ size = 1 -> 2', '  # (3 unchanged attributes hidden)');
    const { rules, caveats } = await withPlugin(pluginOf(rule(`if (!change.isPartial) ${HAZARD}`)), plan).lintPlan();
    expect([rules, caveats]).toEqual([[], [expect.stringContaining('did not see all')]]);
  });

  test('a rule that swallows the error of an edit changes nothing for the next', async () => {
    const edits = ['after.list.push(3)', 'after.size = 9', 'lines[0].after = 9', 'lines.length = 0', 'after = {}'];
    const vandal = rule(edits.map((edit) => `try { change.${edit}; } catch {}`).join(''), 'acme/a');
    const witness = rule(
      `report.real({ message: JSON.stringify([change.after, change.lines[0].after]), help: 'None.' })`,
      'acme/b',
    );
    const plan = queueUpdate({ size: 1, list: [1] }, { size: 2, list: [1] });
    const { finding } = await withPlugin(pluginOf(vandal, witness), plan).lintPlan();
    expect(finding('acme/b').message).toBe('[{"size":2,"list":[1]},2]');
  });

  test.each([
    [`\nthrow new Error('broken');`, /policy\.mjs:2: rule acme\/check failed on example_queue\.jobs: broken$/],
    [`throw 'broken';`, /policy\.mjs: rule acme\/check failed on example_queue\.jobs: broken$/],
    ['change.after.size = 3;', /is frozen: copy it first/],
    [`return Promise.resolve().then(() => { ${HAZARD} });`, /must report before it returns/],
    [`report.hazard('Wrong.');`, /needs a "message" and a "help"/],
    [`report.hazard({ ${WORDS}, line: [] });`, /Did you mean "lines"\?/],
    [`report.hazard({ ${WORDS}, path: 'size' });`, /"path" must be a list/],
    [`report.noise({ ${WORDS}, lines: [{ path: ['size'] }] });`, /items of change\.lines/],
  ])('a check that does %j gives no verdict', async (body, message) => {
    const failure = withPlugin(pluginOf(rule(body))).lintPlan();
    await expect(failure).rejects.toThrow(message);
    await expect(failure).rejects.toBeInstanceOf(library.InputError);
  });
});

describe('loading', () => {
  const check = 'checkPlan() {}';
  test.each([
    ['export const rules = [];\nexport const more = 1;', 'Unknown key "more"'],
    ['export default [];', 'its default export is not an object'],
    ['export default { rule: [] };', 'Did you mean "rules"?'],
    ['export default {', 'To find the line, run: node'],
    [`throw new Error('broken');`, '.tfpx.jsonc:1:25: Cannot load the plugin ./policy.mjs: broken'],
    [pluginOf('null'), 'rule 1 must be an object'],
    [pluginOf(`{ summary: '', ${check} }`), 'rule 1: "id" must be like'],
    [pluginOf(rule('', 'Acme/Check')), '"id" must be like'],
    [pluginOf(rule('', 'core/tainted')), 'core/ are kept for built-in rules'],
    [pluginOf(rule('', 'bpg/ours')), 'bpg/ are kept for built-in rules'],
    [pluginOf(rule(''), rule('')), 'The rule acme/check is defined twice'],
    [pluginOf(`{ id: 'a/b', ${check} }`), '"summary" must be a string'],
    [pluginOf(`{ id: 'a/b', summary: '' }`), 'It needs "checkPlan", "checkConfig" or both'],
    [pluginOf(`{ id: 'a/b', summary: '', async ${check} }`), 'cannot be async'],
    [pluginOf(`{ id: 'a/b', summary: '', checkplan() {} }`), 'Did you mean "checkPlan"?'],
    [pluginOf(`{ id: 'a/b', summary: '', type: ['x'], ${check} }`), 'Did you mean "types"?'],
    [pluginOf(`{ id: 'a/b', summary: '', types: 'x', ${check} }`), '"types" must be a list'],
    [pluginOf(`{ id: 'a/b', summary: '', types: ['aws_*'], ${check} }`), 'takes no patterns'],
    [pluginOf(`{ id: 'a/b', summary: '', actions: ['creat'], ${check} }`), 'Did you mean "create"?'],
  ])('refuses %j', async (code, message) => {
    await expect(withPlugin(code).lintPlan()).rejects.toThrow(message);
  });

  test.each([
    ['./absent.mjs', 'There is no such file'],
    ['policy.mjs', 'write "./policy.mjs"'],
    ['absent-rules', 'No such package is installed'],
  ])('does not find %s', async (name, message) => {
    await expect(withPlugin('', undefined, { plugins: [name] }).lintPlan()).rejects.toThrow(message);
  });

  test('takes CommonJS, a package, and an await at the top level', async () => {
    const files = {
      'old.cjs': `module.exports = { rules: [${rule(HAZARD, 'old/check')}] };`,
      'node_modules/team-rules/package.json': '{ "type": "module", "exports": "./main.js" }',
      'node_modules/team-rules/main.js': `await 1;\n${pluginOf(rule(HAZARD, 'team-2/check'))}`,
    };
    const { rules } = await withPlugin('', undefined, { plugins: ['team-rules', './old.cjs'] }, files).lintPlan();
    expect(rules).toEqual(['old/check', 'team-2/check']);
  });
});

describe('in HCL', () => {
  const code =
    pluginOf(`{ id: 'acme/small', summary: 'Too large.', docs: 'Queues cost money.', types: ['example_queue'],
    checkConfig(resource, report) {
      if (resource.values.size > 5) report.hazard({ path: ['size'], message: 'It is ' + resource.show('size') + '.', help: 'Lower it.' });
    } }`);
  const files = {
    'main.tf': `variable "open" {}
resource "example_queue" "jobs" {
  for_each = { a = 1, b = 9, c = var.open }
  size     = each.value
}
# tfpx:allow acme/small -- It is the archive.
resource "example_queue" "archive" { size = 7 }
data "example_queue" "other" { size = 8 }
`,
  };

  test('a rule checks each instance of any provider, and a comment allows it', async () => {
    const { findings } = await withPlugin(code, undefined, {}, files).lintConfig();
    expect(findings).toMatchObject([
      { address: 'example_queue.jobs["b"]', path: 'size', message: 'It is 9.', location: { line: 4 } },
      { address: 'example_queue.archive', allowed: { by: 'comment' } },
    ]);
  });

  test('a level holds, and an entry is not unused in the linter that lacks the check', async () => {
    const config = { rules: { 'acme/small': 'warning' } };
    const { lintConfig, lintPlan } = withPlugin(code, undefined, config, files);
    expect(library.fails(await lintConfig())).toBe(false);
    expect((await lintPlan()).rules).toEqual([]);
  });

  test('without plugins no code runs, and what names their rules is skipped', async () => {
    const config = {
      rules: { 'acme/small': 'error', 'core/unused-allow': 'error', 'core/expired-allow': 'error' },
      allow: [{ rule: 'acme/small', address: '*', reason: 'For now.', expires: '2020-01-01' }],
    };
    const { lintConfig, warnings } = withPlugin(`throw new Error('ran');`, undefined, config, files);
    expect((await lintConfig({ plugins: false })).findings).toEqual([]);
    expect(warnings).toEqual(['--no-plugins: skipped the rules in ./policy.mjs']);
    const misspelt = withPlugin('', undefined, { rules: { 'core/taintd': 'off' } });
    await expect(misspelt.lintPlan({ plugins: false })).rejects.toThrow('Did you mean "core/tainted"?');
  });

  test('rules and explain know it', async () => {
    const config = withPlugin(code).at('.tfpx.jsonc');
    expect((await library.rules({ config })).rules.at(-1)).toEqual({ id: 'acme/small', summary: 'Too large.' });
    expect(await library.explain({ config, rule: 'acme/small' })).toContain('Too large.\n\nQueues cost money.');
    await expect(library.explain({ config, rule: 'acme/smal' })).rejects.toThrow('Did you mean "acme/small"?');
  });
});

describe('from the command line', () => {
  test("a rule's text is masked and escaped in every format", () => {
    const text = String.raw`change.after.token + '\n::error::x \u001b[2J <b>'`;
    const code = pluginOf(rule(`report.hazard({ message: ${text}, help: ${text} });`).replace('Ours.', 'Ours {0}.'));
    const { folder, at } = withPlugin(code, planJson([entry(QUEUE, 'create', { after: { token: 'correct-horse' } })]));
    const formats = ['text', 'json', 'sarif', 'github', 'gitlab', 'junit', 'markdown'];
    const flags = formats.map((format) => `--format=${format}=${format}.out`);
    expect(tfpx(['lint-plan', 'plan', ...flags], { cwd: folder, env: { GITHUB_STEP_SUMMARY: '' } }).code).toBe(1);
    const read = (format: string) => readFileSync(at(`${format}.out`), 'utf8');
    for (const format of formats) {
      expect(read(format), format).toContain('sensitive value');
      expect(read(format), format).not.toMatch(/correct-horse|^\s*::error::x/m);
      expect(read(format), format).not.toContain('\u001b');
    }
    expect(read('junit')).not.toContain('<b>');
    expect(JSON.parse(read('sarif')).runs[0].tool.driver.rules[0].shortDescription.text).toBe('Ours {{0}}.');
  });

  test.each([
    ['a malformed config file', { '.tfpx.jsonc': '{oops' }, 'not valid JSON'],
    ['a plugin that does not load', {}, 'Cannot load the plugin'],
  ])('what is built in is listed and explained beside %s', (_, files, cause) => {
    const { folder: cwd } = withPlugin(`throw new Error('ran');`, undefined, {}, files);
    expect(tfpx(['rules'], { cwd })).toEqual({
      code: 0,
      stdout: expect.stringContaining('core/tainted'),
      stderr: expect.stringMatching(`^tfpx: listing only the built-in rules. .*${cause}`),
    });
    expect(tfpx(['rules', '--config', '.tfpx.jsonc'], { cwd }).code).toBe(2);
    for (const id of ['core/tainted', 'fix/held'])
      expect(tfpx(['explain', id], { cwd })).toMatchObject({ code: 0, stderr: '' });
  });

  test('a plugin that never finishes loading is exit 2, and --no-plugins skips it', () => {
    const { folder: cwd } = withPlugin('await new Promise(() => {});');
    expect(tfpx(['lint-plan', 'plan'], { cwd }).code).toBe(2);
    expect(tfpx(['lint-plan', 'plan', '--no-plugins'], { cwd })).toMatchObject({
      code: 0,
      stderr: 'tfpx: --no-plugins: skipped the rules in ./policy.mjs\n',
    });
  });
});
