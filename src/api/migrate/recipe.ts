import { MEBIBYTE, readText } from '../../files/read.ts';
import { initParser } from '../../hcl/parse.ts';
import { lastingLinesIn } from '../../migrate/engine/checks/lasting-lines.ts';
import { judgeVerificationPlan, VERIFICATION_RULE } from '../../migrate/engine/checks/verification-plan.ts';
import { type MigrationReport, remarkOf } from '../../migrate/engine/report.ts';
import type { Request } from '../../migrate/engine/survey.ts';
import type { RecipeObject } from '../../migrate/recipe/edit-state.ts';
import { migrateByRecipe, releaseName } from '../../migrate/recipe/migrate.ts';
import { isSame, parseSource } from '../../migrate/recipe/provider-source.ts';
import { parseRecipe } from '../../migrate/recipe/read.ts';
import type { Recipe, RecipeRequest } from '../../migrate/recipe/recipe.ts';
import { NOT_CHECKED, SchemaCheck } from '../../migrate/recipe/verification.ts';
import { parseState } from '../../terraform/state/parse.ts';
import { markedValue } from '../../terraform/state/sensitive-paths.ts';
import { InputError } from '../../util/errors.ts';
import { type JsonObject, objectsIn } from '../../util/json.ts';
import { currentMasker } from '../../util/masker.ts';
import type { AnyMigrationOptions } from '../options.ts';
import { type LoadedMigration, reloadIn, workspacesIn } from './load.ts';
import { migrateWithModules } from './modules/migrate.ts';
import { commandsForModules, nextCommands, tfpxCommand } from './next-commands.ts';
import type { Sought } from './open-roots.ts';
import type { Root } from './root.ts';
import { type Job, runJob } from './run.ts';
import { type Judge, takeOutputs, verifyRoot } from './verify.ts';

type LoadedRecipe = LoadedMigration<RecipeRequest>;

const FOR_PROXMOX = {
  guestConfigs: '--guest-configs',
  fromApi: '--from-api',
  only: '--only',
  template: '--template',
  shortNames: '--short-names',
} as const;
const OTHERWISE =
  'If this change was pending before, apply it or take it out first. Otherwise the recipe lacks a step for it.';

function soughtBy({ from, to, resources }: Recipe): Sought {
  const words = [
    ...[from, to].map(({ namespace, name }) => `${namespace}/${name}`),
    ...[...resources].flatMap(([old, { type }]) => [old, type]),
  ];
  return { name: from.written, pattern: new RegExp(`\\b(${words.join('|')})\\b`, 'i') };
}

function loadRecipe(
  keeps: Request['keeps'],
  roots: Root[],
  recipe: Recipe,
  options: AnyMigrationOptions,
): Promise<LoadedRecipe> {
  return migrateWithModules(keeps, options.module ?? [], async (reading) => {
    const workspaces = await workspacesIn(roots, reading);
    const request = { keeps, workspaces, recipe, target: releaseName(recipe.to, recipe.version) };
    const migration = await migrateByRecipe(request, reloadIn(roots, reading));
    // A secret that a step has changed is a new one.
    for (const { attributes, sensitivePaths } of migration.objects)
      for (const path of sensitivePaths) currentMasker().addAll(markedValue(attributes, path));
    const isVerified = keeps === 'both' && options.verify !== false;
    if (!isVerified && keeps !== 'config' && migration.states.length > 0) migration.notes.push(NOT_CHECKED);
    const units = roots.flatMap(({ unit }) => unit ?? []);
    if (units.length > 0) (await import('./unit-edits.ts')).finishUnits(units, migration, keeps);
    return { request, migration };
  });
}

function judgeOf({ request: { recipe }, migration }: LoadedRecipe): Judge {
  // Of the workspace that is being verified.
  let check: SchemaCheck | undefined;
  let fits = true;
  return {
    provider: recipe.to.name,
    schemas({ schemas }, workspace) {
      const { state } = workspace;
      const change = migration.states.find(({ before }) => before === state);
      const objects = (migration.objects as RecipeObject[]).filter((object) => object.workspace === workspace);
      check =
        state && schemas
          ? new SchemaCheck(recipe, schemas, change ? parseState(change.after, state.name) : state, objects)
          : undefined;
      check?.sortSecrets(currentMasker());
      const known = new Set(migration.blockers.map(({ message }) => message));
      const [ofRecipe = [], ofState = []] = [check?.ofRecipe(), check?.ofState()];
      fits = ofRecipe.length + ofState.length === 0;
      return [...ofRecipe.filter(({ message }) => !known.has(message)), ...ofState];
    },
    plan({ program, providers, json = '{}' }, workspace, change, where) {
      const plan = JSON.parse(json) as JsonObject;
      // The next plan destroyed a deposed object before the migration too.
      const [current, deposed] = [false, true].map((wanted) =>
        objectsIn(plan.resource_changes).filter((it) => Boolean(it.deposed) === wanted),
      );
      const lasting = lastingLinesIn(workspace, ({ type }) => recipe.resources.get(type)?.type ?? type);
      const verified = judgeVerificationPlan(
        JSON.stringify({ ...plan, resource_changes: current }),
        { locked: providers },
        { lasting, otherwise: OTHERWISE },
      );
      const blockers = [...(check?.ofPlan(plan) ?? []), ...verified.blockers];
      if (blockers.length > 0 || !fits) return { blockers, notes: [] };

      const installed = providers.find(({ source }) => isSame(parseSource(source), recipe.to))?.version;
      const remaining = [...verified.remaining, ...(deposed?.length ? ['deposed objects'] : [])];
      const but = remaining.length > 0 ? ` but those that it had before, in ${remaining.join(', ')}` : '';
      const message = `Verified in a scratch copy${where}: ${program} plan with ${releaseName(recipe.to, installed)} found no changes${but}. The provider's schema has a place for every value in the state.`;
      const proof = remarkOf(VERIFICATION_RULE, { message, help: 'Nothing was applied.' });
      return {
        blockers,
        notes: [...takeOutputs(change, verified.outputs, 'The plan gives other types or IP addresses'), proof],
      };
    },
  };
}

/** `upgrade`, `migrate-state` or `migrate-config`, with the user's own recipe for a target. */
export async function runRecipe(
  keeps: Request['keeps'],
  paths: readonly string[],
  options: AnyMigrationOptions & { recipe: string },
): Promise<MigrationReport> {
  for (const [name, flag] of Object.entries(FOR_PROXMOX)) {
    const given = options[name as keyof typeof FOR_PROXMOX];
    if (Array.isArray(given) ? given.length > 0 : given)
      throw new InputError(`${flag} is for --to, and a recipe has no use for it.`);
  }
  await initParser();
  const recipe = parseRecipe(options.recipe, readText(options.recipe, MEBIBYTE));
  const to = releaseName(recipe.to, recipe.version);
  const job: Job<RecipeRequest> = {
    keeps,
    sought: soughtBy(recipe),
    load: (roots) => loadRecipe(keeps, roots, recipe, options),
    verify: (loaded, root) => verifyRoot(loaded, root, options, judgeOf(loaded)),
    waysOut: (loaded, all) => [
      ...(all ? [tfpxCommand('both', all, to, options)] : []),
      ...commandsForModules(loaded, paths, to, options),
    ],
    next: (loaded, status, initFlags) => nextCommands(loaded, status, paths, options, initFlags),
  };
  return runJob(job, paths, options);
}
