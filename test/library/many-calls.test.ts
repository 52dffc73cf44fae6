import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { recording, scratchFolder } from '../support/folders.ts';
import { library, projectWith, sampleEstate } from '../support/library.ts';

const { lintConfig, lintPlan, restore, upgrade } = library;

/** Runs a script in a project that also holds the samples. */
function runScript(script: string, flags: string[] = []) {
  const cwd = projectWith({ 'script.js': script, 'broken/main.tf': 'resource {' });
  cpSync('samples', cwd, { recursive: true });
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
  const { status, stdout, stderr } = spawnSync(process.execPath, [...flags, 'script.js'], {
    cwd,
    env,
    encoding: 'utf8',
  });
  return { status, stdout, stderr };
}

test('the library prints nothing, and leaves the process as it found it', () => {
  const script = `
    import assert from 'node:assert';
    import fs from 'node:fs';
    import v8 from 'node:v8';
    // Node defines some of its globals on first use.
    void [crypto, performance, TextEncoder, TextDecoder, AbortSignal, AbortController];
    const state = () => ({
      globals: Object.getOwnPropertyNames(globalThis).sort(),
      listeners: process.eventNames().map((name) => [name, process.listenerCount(name)]),
      // It changes with any V8 flag.
      flags: v8.cachedDataVersionTag(),
      env: { ...process.env },
      patched: [process.cwd, process.chdir, fs.close, fs.closeSync, Error.prepareStackTrace, Error.stackTraceLimit],
      cwd: process.cwd(),
      exitCode: process.exitCode,
    });
    const before = state();
    for (const name of ['on', 'once', 'addListener']) process[name] = (event) => assert.fail('listens to ' + event);
    Object.defineProperty(process, 'stdin', { get: () => assert.fail('reads stdin') });

    const tfpx = await import('tfpx');
    const { signal } = new AbortController();
    const estate = { dirs: ['estate'], to: 'telmate', guestConfigs: 'estate/pve', verify: false };
    await Promise.all(Array.from({ length: 12 }, () => tfpx.lintPlan({ plans: ['plan/plan.json'], signal })));
    await tfpx.diagnose({ log: 'log/apply.txt' });
    await assert.rejects(tfpx.lintConfig({ paths: ['broken'] }), /broken.main.tf:1/);
    await assert.rejects(tfpx.lintPlan(), tfpx.InputError);
    await assert.rejects(tfpx.diagnose(), tfpx.InputError);
    assert.equal((await tfpx.upgrade({ ...estate, write: true, signal })).status, 'written');
    assert.equal((await tfpx.restore({ dirs: ['estate'] })).outcome, 'restored');
    assert.deepStrictEqual(state(), before);`;
  expect(runScript(script)).toEqual({ status: 0, stdout: '', stderr: '' });
});

test('nothing that a call has read stays in memory after it', () => {
  // A heap snapshot shows the start of each string, so each text starts with a mark of its round.
  const script = `
    import { readFileSync, writeFileSync } from 'node:fs';
    import { text } from 'node:stream/consumers';
    import { setTimeout } from 'node:timers/promises';
    import { getHeapSnapshot } from 'node:v8';
    import { lintConfig, lintPlan, upgrade } from 'tfpx';
    const [hcl, plan, state] = ['estate/main.tf', 'plan/plan.json', 'estate/terraform.tfstate'].map((path) => readFileSync(path, 'utf8'));
    async function round(number) {
      const mark = (kind) => ['mark', number, kind, 'x'.repeat(300)].join('-');
      writeFileSync('estate/user.tftpl', mark('template'));
      writeFileSync('estate/main.tf', \`# \${mark('hcl')}
        variable "password" { default = "\${mark('secret')}" }
        resource "proxmox_vm_qemu" "more" {
          count = min(0, length([templatefile("user.tftpl", {}), replace("a", "/\${mark('pattern')}/", ""), tolist([{ "\${mark('key')}" = 1 }])]))
          a_name_of_this_round_\${number} = 1
        }\n\${hcl}\`);
      writeFileSync('estate/terraform.tfstate', state.replace('{', \`{"\${mark('state')}":1,\`));
      writeFileSync('plan/plan.json', plan.replace('{', \`{"\${mark('plan')}":1,\`));
      await lintConfig({ paths: ['estate'], var: ['password=' + mark('var')] });
      await lintPlan({ plans: ['plan/plan.json'] });
      await upgrade({ dirs: ['estate'], to: 'telmate', guestConfigs: 'estate/pve', verify: false });
    }
    for (const number of [1, 2]) await round(number);
    globalThis.kept = ['mark', 1, 'kept'].join('-');
    for (let pass = 0; pass < 3; pass++) await setTimeout(1, gc());
    // V8 itself keeps the text of the last match, so the last round does not count.
    console.log([...new Set((await text(getHeapSnapshot())).match(/mark-1-[a-z]+/g))].join());`;
  expect(runScript(script, ['--expose-gc'])).toEqual({ status: 0, stdout: 'mark-1-kept\n', stderr: '' });
});

test('a second call sees the files as they are now', async () => {
  const hcl = readFileSync(recording('plans', 'bpg-cdrom-enabled', 'main.tf'), 'utf8').replace('0.68.1', '0.111.1');
  const dir = scratchFolder({ 'main.tf': hcl, 'config.jsonc': '{ "version": 1 }' });
  const rule = 'bpg/cdrom-enabled-ignored';
  const found = async () =>
    (await lintConfig({ paths: [dir], config: join(dir, 'config.jsonc') })).findings.find((it) => it.rule === rule);
  const { location } = await found();
  writeFileSync(join(dir, 'main.tf'), `\n${hcl}`);
  expect((await found()).location.line).toBe(location.line + 1);
  writeFileSync(join(dir, 'config.jsonc'), JSON.stringify({ version: 1, rules: { [rule]: 'off' } }));
  expect(await found()).toBeUndefined();
});

test('calls at the same time give what they give alone, even if a caller changes its report', async () => {
  const [one, other] = [sampleEstate(), sampleEstate()];
  const calls = [
    () => lintPlan({ plans: ['samples/plan/plan.json'] }),
    () => lintPlan({ plans: [recording('plans', 'bpg-cdrom-enabled', 'plan.json')] }),
    () => lintConfig({ paths: [one.dir] }),
    () => upgrade(one.options),
    () => upgrade({ ...other.options, to: 'bpg' }),
  ];
  const alone = [];
  for (const call of calls) {
    const report = await call();
    alone.push(structuredClone(report));
    for (const item of report.findings ?? report.notes) item.message = 'changed';
  }
  expect(await Promise.all([...calls, ...calls].map((call) => call()))).toEqual([...alone, ...alone]);
});

test("one call's secret is masked in that call alone", async () => {
  const messageOf = (options: object) =>
    lintPlan({ plans: ['hunter2-x.json'], ...options }).catch((error) => `${error.message} ${error.stack}`);
  const [secret, meanwhile] = await Promise.all([messageOf({ var: ['password=hunter2-x'] }), messageOf({})]);
  expect(secret).not.toContain('hunter2');
  for (const message of [meanwhile, await messageOf({})]) expect(message).toContain('hunter2-x.json');
});

test('of two writes to one folder, one is refused and the other stays whole', async () => {
  const [shared, alone] = [sampleEstate(), sampleEstate()];
  const before = shared.contents();
  await upgrade({ ...alone.options, write: true });
  const results = await Promise.allSettled([1, 2].map(() => upgrade({ ...shared.options, write: true })));
  expect(results.map((it) => it.value?.status ?? it.reason.message).sort()).toEqual([
    expect.stringMatching(/^Another tfpx is writing/),
    'written',
  ]);
  expect(shared.contents()).toEqual(alone.contents());
  await restore({ dirs: [shared.dir] });
  expect(shared.contents()).toEqual(before);
});
