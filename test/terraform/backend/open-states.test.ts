import { symlinkSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { beforeEach, describe, expect, it } from 'vitest';
import { openStates } from '../../../src/terraform/backend/open-states.ts';
import { scratchFolder } from '../../support/folders.ts';
import { setEnv } from '../../support/programs.ts';

const backend = (type: string, body = '') => `terraform {\n  backend "${type}" {\n${body}\n  }\n}\n`;
const pointer = (type: string, config = {}) => ({
  '.terraform/terraform.tfstate': JSON.stringify({ version: 3, backend: { type, config } }),
});
const STATES = {
  'terraform.tfstate': '{}',
  'terraform.tfstate.d/a/terraform.tfstate': '{}',
  'terraform.tfstate.d/empty/terraform.tfstate': '',
  'kept/main.state': '{}',
  'kept/all/b/terraform.tfstate': '{}',
};
const DEFAULT = ['default terraform.tfstate', 'a terraform.tfstate.d/a/terraform.tfstate'];
const KEPT = ['default kept/main.state', 'b kept/all/b/terraform.tfstate'];
const keptConfig = { path: 'kept/main.state', workspace_dir: 'kept/all' };
const keptBlock = backend('local', 'path = "kept/main.state"\nworkspace_dir = "kept/all"');

beforeEach(() => setEnv('PATH', ''));

describe('openStates, with no Terraform', () => {
  it.each([
    ['no backend', { 'main.tf': '' }, DEFAULT],
    ['a local backend', { 'main.tf': keptBlock }, KEPT],
    ['an override', { 'main.tf': backend('s3'), 'a_override.tf': keptBlock }, KEPT],
    ['JSON syntax', { 'main.tf.json': JSON.stringify({ terraform: [{ backend: { local: keptConfig } }] }) }, KEPT],
    ['-backend-config', { 'main.tf': backend('local'), ...pointer('local', keptConfig) }, KEPT],
  ])('finds every workspace with %s', async (_, files, expected) => {
    const dir = scratchFolder({ ...STATES, ...files });
    const { states } = await openStates(dir);
    expect(states.map(({ workspace, store }) => `${workspace} ${relative(dir, store.name)}`)).toEqual(expected);
  });

  it.each([
    ['a remote backend before init', { 'main.tf': backend('s3') }, /Run init first/],
    ['a cloud block before init', { 'main.tf': 'terraform {\n  cloud {}\n}\n' }, /Run init first/],
    ['a backend block that was removed', { 'main.tf': '', ...pointer('s3') }, /Run init first/],
    ['a path changed since init', { 'main.tf': keptBlock, ...pointer('local') }, /Run init first/],
    ['a path from a variable', { 'main.tf': backend('local', 'path = var.p') }, /Run init first/],
    ['a remote backend', { 'main.tf': backend('s3'), ...pointer('s3') }, /terraform is needed/],
    ["OpenTofu's remote backend", { 'main.tofu': backend('s3'), ...pointer('s3') }, /tofu is needed/],
  ])('never takes a stale local file for the state of %s', async (_, files, message) => {
    await expect(openStates(scratchFolder({ ...STATES, ...files }))).rejects.toThrow(message);
  });

  it.each([
    ['absolute paths with .. and a last slash', 'root', 'TOP/root/../kept/main.state', 'TOP/kept/all/'],
    ['doubled slashes and dots', 'root', 'TOP//kept/./main.state', '../kept//all/.'],
    ['a root behind a link', 'far/link', '../kept/main.state', '../kept/all'],
    ['.. after a link', 'root', 'TOP/far/link/../kept/main.state', '../kept/all'],
  ])('finds the states that Terraform finds with %s', async (_, root, path, workspaces) => {
    const top = scratchFolder({ ...STATES, 'root/main.tf': '', 'far/kept/main.state': 'decoy' });
    symlinkSync('../root', join(top, 'far/link'));
    const settings = `path = "${path}"\nworkspace_dir = "${workspaces}"`.replaceAll('TOP', top);
    writeFileSync(join(top, 'root/main.tf'), backend('local', settings));
    const { states } = await openStates(join(top, root));
    expect(states.map(({ workspace, store }) => `${workspace} ${relative(top, store.name)}`)).toEqual(KEPT);
  });

  it('follows a -state in TF_CLI_ARGS_plan', async () => {
    setEnv('TF_CLI_ARGS_plan', '-state=kept/main.state');
    const dir = scratchFolder({ ...STATES, 'main.tf': '' });
    expect((await openStates(dir)).states[0].store.name).toBe(join(dir, 'kept/main.state'));
  });

  it("knows a lone file's workspace by its folder", async () => {
    const { states } = await openStates(join(scratchFolder(STATES), 'terraform.tfstate.d/a/terraform.tfstate'));
    expect(states).toMatchObject([{ workspace: 'a', text: '{}' }]);
  });
});
