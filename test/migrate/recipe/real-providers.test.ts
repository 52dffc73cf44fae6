// The shipped recipes, with the real providers from the mirror that .ci/tools.sh makes.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { restore, upgrade } from '../../../src/api/index.ts';
import { scratchFolder } from '../../support/folders.ts';
import { installed, setEnv, terraform } from '../../support/programs.ts';
import { requirement, shipped } from '../../support/recipes.ts';

const MIRROR = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'tfpx-ci', 'providers');
const hasProviders = ['random/3.1.0', 'random/3.6.3', 'null/3.2.4'].every((it) =>
  existsSync(join(MIRROR, 'registry.terraform.io/hashicorp', it)),
);
if (!hasProviders)
  console.warn(`${MIRROR} lacks the random and null providers, so the tests that need them are skipped.`);
const test = it.skipIf(!installed('terraform') || !hasProviders);

/** A root module that was applied with the old providers. */
async function applied(files: Record<string, string>) {
  setEnv('TFPX_TERRAFORM', 'terraform');
  const dir = scratchFolder({ '.git/HEAD': '', ...files });
  const run = (...args: string[]) => terraform('terraform', dir, [...args, '-no-color']);
  const init = () => run('init', '-upgrade', `-plugin-dir=${MIRROR}`);
  await init();
  await run('apply', '-auto-approve');
  const texts = () => [...Object.keys(files), 'terraform.tfstate'].map((name) => readFileSync(join(dir, name), 'utf8'));
  const before = texts();
  /** Upgrades with verification, plans, runs again, and restores. Returns the first report and what it wrote. */
  async function roundTrip(recipe: string) {
    const diff: string[] = [];
    const options = { dirs: [dir], recipe, write: true };
    await upgrade({ ...options, write: false, verify: false, showState: true, onDiff: (lines) => diff.push(...lines) });
    const report = await upgrade(options);
    expect(report).toMatchObject({ blockers: [], status: 'written' });
    expect(report.notes).toContainEqual(
      expect.objectContaining({ message: expect.stringMatching(/^Verified .* no changes\. /) }),
    );
    const after = texts();
    await init();
    expect(await run('plan')).toContain('No changes.');
    expect(await upgrade(options)).toMatchObject({ blockers: [], status: 'unchanged' });
    await restore({ dirs: [dir] });
    expect(texts()).toEqual(before);
    return { report, after, printed: JSON.stringify([report, diff]) };
  }
  return { dir, before, roundTrip };
}

const passwordIn = (state: string) =>
  JSON.parse(state).resources.find(({ type }) => type === 'random_password').instances[0].attributes.result;

describe('random', () => {
  const MAIN = `${requirement('3.1.0', 'hashicorp/random')}
resource "random_string" "suffix" {
  for_each = { a = false, b = true }
  length   = 6
  number   = each.value

  lifecycle {
    ignore_changes = [number]
  }
}

resource "random_password" "admin" {
  length  = 16
  special = false
  number  = random_string.suffix["a"].number
}

output "digits" {
  value = values(random_string.suffix)[*].number
}
`;

  test('number becomes numeric, and no string is drawn again', async () => {
    const { before, roundTrip } = await applied({ 'main.tf': MAIN });
    const { report, after, printed } = await roundTrip(shipped('random-numeric.jsonc'));
    expect(report).toMatchObject({ from: 'hashicorp/random@3.1.0', to: 'hashicorp/random@3.6.3' });
    expect(after[0]).not.toContain('number');
    expect(passwordIn(after[1])).toBe(passwordIn(before[1]));
    expect(printed).not.toContain(passwordIn(before[1]));
  });

  test('a recipe that would lose a value is refused, though its plan is empty', async () => {
    const { dir } = await applied({ 'main.tf': MAIN.replace(/resource "random_password"[^]*/, '') });
    async function blockers(type: object) {
      const recipe = join(dir, 'recipe.jsonc');
      writeFileSync(
        recipe,
        JSON.stringify({ formatVersion: 1, provider: 'hashicorp/random@3.6.3', resources: { random_string: type } }),
      );
      return [
        ...new Set((await upgrade({ dirs: [dir], recipe })).blockers.map(({ rule, message }) => `${rule} ${message}`)),
      ];
    }
    // The provider's own upgrade sets numeric from number.
    expect(await blockers({ steps: [{ rename: 'number', to: 'numeric' }] })).toEqual([
      'recipe/lost-value Once the provider has read it, numeric does not have the value that the recipe gave it.',
    ]);
    for (const schemaVersion of [1, 2]) {
      const steps = [{ default: 'note', value: 'kept', in: 'state' }];
      expect(await blockers({ schemaVersion, steps })).toContainEqual(
        expect.stringMatching(/^recipe\/lost-value The state has a value for note,/),
      );
    }
    expect(await blockers({ steps: [{ rename: 'number', to: 'numerik' }] })).toEqual([
      'recipe/schema random_string has no numerik. Did you mean "numeric"?',
      expect.stringContaining('plan failed'),
    ]);
  });
});

test('null_resource becomes terraform_data, and no provisioner runs again', async () => {
  const { before, roundTrip } = await applied({
    'main.tf': `terraform {
  required_providers {
    null   = { source = "hashicorp/null", version = "3.2.4" }
    random = { source = "hashicorp/random", version = "3.6.3" }
  }
}

resource "random_password" "admin" {
  length  = 16
  special = false
}

resource "null_resource" "setup" {
  count = 2
  triggers = {
    index    = count.index
    password = random_password.admin.result
    note     = "plain"
    nothing  = null
  }

  provisioner "local-exec" {
    when    = destroy
    command = "echo \${self.triggers.note}"
  }

  lifecycle {
    ignore_changes = [triggers["note"]]
  }
}

resource "null_resource" "bare" {
  depends_on = [null_resource.setup]

  lifecycle {
    replace_triggered_by = [null_resource.setup[0].triggers]
  }
}

module "job" {
  source   = "./job"
  for_each = { a = { size = 1 }, b = {}, c = null }
  settings = each.value
}

output "ids" {
  value = null_resource.setup[*].id
}

output "settings" {
  value = module.job["a"].settings
}
`,
    'job/main.tf': `variable "settings" {
  type = map(number)
}

resource "null_resource" "job" {
  triggers = var.settings
}

output "settings" {
  value = null_resource.job.triggers
}
`,
  });
  const { after, printed } = await roundTrip(shipped('null-to-terraform-data.jsonc'));
  expect(after.join()).not.toMatch(/null_resource|hashicorp\/null/);
  expect(after[0]).toContain('ignore_changes = [triggers_replace.note]');
  expect(JSON.parse(after[2]).outputs).toEqual(JSON.parse(before[2]).outputs);
  expect(printed).not.toContain(passwordIn(before[2]));
});
