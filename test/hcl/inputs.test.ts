import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadConfiguration } from '../../src/hcl/configuration.ts';
import { evaluate } from '../../src/hcl/evaluate.ts';
import { parseExpression } from '../../src/hcl/parse.ts';
import { UNKNOWN } from '../../src/hcl/value.ts';
import { scratchFolder } from '../support/folders.ts';

describe('values in TF_CLI_ARGS', () => {
  const load = (env, options = {}) => {
    const dir = scratchFolder({
      'main.tf': 'variable "x" { default = "default" }\nvariable "y" { default = "default" }',
      'a.auto.tfvars': 'x = "auto"',
      'env/prod.tfvars': 'x = "prod"',
    });
    return loadConfiguration(dir, { env, ...options });
  };
  const valuesIn = ({ scope }) => evaluate(parseExpression('[var.x, var.y]'), scope);

  test.each([
    [{ TF_CLI_ARGS_plan: '-var-file=env/prod.tfvars', TF_VAR_x: 'env' }, 'prod'],
    [{ TF_CLI_ARGS_plan: '-var x=flag -var-file env/prod.tfvars' }, 'prod'],
    [{ TF_CLI_ARGS_plan: '-var-file env/prod.tfvars -var x=flag' }, 'flag'],
    [{ TF_CLI_ARGS: '-var=x=all', TF_CLI_ARGS_plan: '-var=x=plan' }, 'all'],
    [{ TF_CLI_ARGS_plan: '-var=x=plan', TF_CLI_ARGS_apply: '-auto-approve' }, 'plan'],
    [{ TF_CLI_ARGS_plan: '-var=x=prod', TF_CLI_ARGS_apply: '-var-file=env/prod.tfvars' }, 'prod'],
    [{ TF_CLI_ARGS_plan: '-var=x=plan', TF_CLI_ARGS_apply: '-var=x=apply' }, UNKNOWN],
    [{ TF_CLI_ARGS_apply: '-var=x=apply' }, UNKNOWN],
    [{ TF_CLI_ARGS_destroy: '-var=x=destroy' }, 'auto'],
  ])('%j', async (env, x) => expect(valuesIn(await load(env))).toEqual([x, 'default']));

  test('give way to a plan and to --var', async () => {
    const env = { TF_CLI_ARGS: '-var=x=env -var=y=env' };
    expect(valuesIn(await load(env, { variables: { x: 'plan' }, vars: ['y=typed'] }))).toEqual(['plan', 'typed']);
  });

  test('a file that is missing leaves no variable at its default', async () => {
    const configuration = await load({ TF_CLI_ARGS_plan: '-var-file=gone.tfvars -var=y=later' });
    expect(valuesIn(configuration)).toEqual([UNKNOWN, 'later']);
    expect(configuration.missingVarFiles).toEqual([join(configuration.root.dir, 'gone.tfvars')]);
  });
});

describe("variables in a module's source", () => {
  const files = {
    'main.tf': `variable "kind" {}
      locals { folder = "./modules/\${var.kind}" }
      module "outer" {
        source = local.folder
        count  = 2
        inner  = "../leaf"
      }`,
    'modules/vm/main.tf': 'variable "inner" {}\nmodule "inner" { source = var.inner }',
    'modules/leaf/main.tf': 'resource "vm" "one" {}',
  };

  test('are resolved at any depth', async () => {
    const configuration = await loadConfiguration(scratchFolder(files), { env: {}, vars: ['kind=vm'] });
    expect(configuration.instances().map(({ name, remote }) => [name, remote])).toEqual([
      ['one', false],
      ['one', false],
    ]);
  });

  test('leave the call unresolved if they have no value', async () => {
    const { unresolvedCalls } = await loadConfiguration(scratchFolder(files), { env: {} });
    expect(unresolvedCalls.map(({ names, source }) => [names, source])).toEqual([[['outer'], undefined]]);
  });
});
