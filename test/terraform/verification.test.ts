import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import glob from 'fast-glob';
import { strToU8, zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { openStates } from '../../src/terraform/backend/open-states.ts';
import { runVerificationPlan } from '../../src/terraform/verification/plan.ts';
import { scratchFolder } from '../support/folders.ts';
import { inRun } from '../support/masking.ts';
import { installed, PROGRAMS, setEnv, terraform, wrapProgram } from '../support/programs.ts';

const ROOT = `variable "size" {}
variable "colour" {}
module "outer" { source = "./modules/outer" }
resource "terraform_data" "places" {
  input = [file("../keys/id.pub"), abspath(path.root), path.cwd, terraform.workspace, var.size, var.colour]
}
`;
const inner = (input: string) => `resource "terraform_data" "guest" { input = ["${input}", path.module] }\n`;

const snapshot = (dir: string) =>
  glob
    .sync('**', { cwd: dir, dot: true, absolute: true })
    .map((path) => [path, statSync(path).mtimeMs, readFileSync(path, 'utf8')]);
const defaultState = async (dir: string) => ({ workspace: 'default', state: (await openStates(dir)).states[0].text });
const changesIn = ({ json }) =>
  JSON.parse(json).resource_changes.flatMap(({ address, change }) => (change.actions[0] === 'no-op' ? [] : address));

describe.each(PROGRAMS)('a verification plan with %s', (program) => {
  const test = it.skipIf(!installed(program));

  async function estate() {
    setEnv('TFPX_TERRAFORM', program);
    const top = scratchFolder({
      'my site/main.tf': ROOT,
      'keys/id.pub': 'key',
      'vars/size.tfvars': 'size = "3"',
      'shared/outer/main.tf': 'module "inner" { source = "../inner" }\n',
      'shared/inner/main.tf': inner('old'),
    });
    const dir = join(top, 'my site');
    symlinkSync('../shared', join(dir, 'modules'));
    await terraform(program, dir, ['init']);
    for (const TF_WORKSPACE of ['default', 'staging']) {
      await terraform(program, dir, ['apply', '-auto-approve', '-var=size=3', '-var=colour=a b'], { TF_WORKSPACE });
    }
    const { states } = await openStates(dir);
    const varFiles = [relative('', join(top, 'vars/size.tfvars'))];
    return { top, states, request: { dir, ...(await defaultState(dir)), files: [], vars: ['colour=a b'], varFiles } };
  }

  test('plans no change of its own in any workspace, whatever overrides the backend', async () => {
    const { top, states, request } = await estate();
    const elsewhere = `terraform {\n backend "local" { path = "${join(top, 'never.tfstate')}" }\n}\n`;
    for (const name of ['zzzz_override.tf', 'zzzz_override.tofu']) writeFileSync(join(request.dir, name), elsewhere);
    const [before, temporary] = [snapshot(top), scratchFolder()];
    setEnv('TMPDIR', temporary);
    setEnv('TF_DATA_DIR', join(request.dir, '.terraform'));
    setEnv('TF_CLI_ARGS_plan', '-destroy');

    expect(states.map(({ workspace }) => workspace)).toEqual(['default', 'staging']);
    for (const { workspace, text } of states) {
      expect(changesIn(await runVerificationPlan({ ...request, workspace, state: text }))).toEqual([]);
    }
    expect(snapshot(top)).toEqual(before);
    expect(readdirSync(temporary)).toEqual([]);
  });

  test('plans an edit in a module behind a link, and keeps what the run writes to itself', async () => {
    const { top, request } = await estate();
    writeFileSync(join(request.dir, 'provider.log'), 'real');
    wrapProgram(program, 'echo scratch >> "${1#-chdir=}/provider.log"');
    const before = snapshot(top);
    const files = [{ path: join(request.dir, 'modules/inner/main.tf'), after: inner('new') }];
    const { json } = await runVerificationPlan({ ...request, files });
    expect(changesIn({ json })).toEqual(['module.outer.module.inner.terraform_data.guest']);
    expect(snapshot(top)).toEqual(before);
  });

  test("takes the variables of the user's own plan, and none of its other flags", async () => {
    const { request } = await estate();
    setEnv('TF_CLI_ARGS_plan', "-destroy -var size=wrong -var-file ../vars/size.tfvars -var 'colour=wrong'");
    const { json } = await runVerificationPlan({ ...request, varFiles: [] });
    expect(changesIn({ json })).toEqual([]);
  });

  test('gives init the plugin folder of TF_CLI_ARGS_init, or else of a past init while that works', async () => {
    const { top, request } = await estate();
    await terraform(program, request.dir, ['init', '-plugin-dir=../keys']);
    const used = async () => (await runVerificationPlan(request)).pluginDirs;
    expect(await used()).toEqual([`-plugin-dir=${join(top, 'keys')}`]);
    wrapProgram(program, 'case "$*" in *-plugin-dir=*keys*) exit 1;; esac');
    expect(await runVerificationPlan(request)).toMatchObject({ pluginDirs: [], failure: undefined });
    setEnv('TF_CLI_ARGS_init', '-migrate-state -plugin-dir ../vars');
    expect(await used()).toEqual([`-plugin-dir=${join(top, 'vars')}`]);
  });

  // Terraform takes these from 1.15 on, and wants them marked.
  const isTofu = program === 'tofu';
  const hasConst = installed(program) && /-var-file/.test(String(execFileSync(program, ['init', '-help'])));
  if (hasConst)
    it("takes a variable in a module's source", async () => {
      setEnv('TFPX_TERRAFORM', program);
      const root = `variable "kind" {\n${isTofu ? '' : 'const = true'}\n}\nmodule "m" { source = "./\${var.kind}" }\n`;
      const dir = scratchFolder({ 'main.tf': root, 'vm/main.tf': inner('old') });
      await terraform(program, dir, ['init', '-var=kind=vm']);
      await terraform(program, dir, ['apply', '-auto-approve', '-var=kind=vm']);
      setEnv('TF_CLI_ARGS_plan', '-var=kind=vm');
      const files = [{ path: join(dir, 'vm/main.tf'), after: inner('new') }];
      const { json, failure } = await runVerificationPlan({ dir, files, ...(await defaultState(dir)) });
      expect(failure).toBeUndefined();
      expect(changesIn({ json })).toEqual(['module.m.terraform_data.guest']);
    });

  test('uses a downloaded module without fetching it again', async () => {
    setEnv('TFPX_TERRAFORM', program);
    const archive = join(
      scratchFolder({ 'm.zip': Buffer.from(zipSync({ 'main.tf': strToU8(inner('old')) })) }),
      'm.zip',
    );
    const dir = scratchFolder({ 'main.tf': `module "m" { source = "file://${archive}" }\n` });
    await terraform(program, dir, ['init']);
    await terraform(program, dir, ['apply', '-auto-approve']);
    rmSync(archive);
    symlinkSync('nowhere', join(dir, '.terraform/modules/m/broken'));
    const { json, failure } = await runVerificationPlan({ dir, files: [], ...(await defaultState(dir)) });
    expect(failure).toBeUndefined();
    expect(changesIn({ json })).toEqual([]);
  });

  test('reports a failed plan without secrets or source lines', async () => {
    const { request } = await estate();
    const failing = `variable "api_token" {}\noutput "o" { value = [file(var.api_token), "on-the-same-line"] }\n`;
    const files = [{ path: join(request.dir, 'new.tf'), after: failing }];
    const { json, failure } = await inRun(() =>
      runVerificationPlan({ ...request, files, vars: [...request.vars, 'api_token=hunter2-x'] }),
    );
    expect(json).toBeUndefined();
    expect(failure).toMatchObject({ step: 'plan' });
    expect(failure.errors).toMatch(/Invalid function argument.*new\.tf line 2/s);
    expect(failure.errors).not.toMatch(/hunter2|on-the-same-line/);
  });
});
