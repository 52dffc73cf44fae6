// A migration edits what a unit generates as if it were a file. This carries those edits to where they are written.
import { diffLines } from 'diff';
import { locate } from '../../hcl/locate.ts';
import type { FileChange } from '../../migrate/engine/config/edit-config.ts';
import type { Migration } from '../../migrate/engine/migrate.ts';
import { asWarning, remarkOf, withoutRepeats, type Remark } from '../../migrate/engine/report.ts';
import type { Request } from '../../migrate/engine/survey.ts';
import { type Generated, type Template, writtenAt } from '../../terraform/terragrunt/generated.ts';
import { holesMatching, templateEdits } from '../../terraform/terragrunt/template-edits.ts';
import { groupBy } from '../../util/group.ts';
import type { Location } from '../../util/location.ts';
import { splice, type Splice } from '../../util/span.ts';
import type { OpenedUnit } from './unit.ts';
import { unitNotes } from './unit-notes.ts';

const RULE = 'core/terragrunt-generate';
/** In a branch that no unit takes today, these would wait for the first that does. */
const OF_TELMATE = /\bpm_\w+\s*=(?!=)|telmate\/proxmox/i;

/** What one unit needs of the file that holds a template. */
interface Need {
  unit: OpenedUnit;
  generated: Generated;
  file: Template['file'];
  splices: Splice[];
}

const remark = (message: string, help: string, location: Location): Remark =>
  remarkOf(RULE, { message, help }, { location });

const leavesTelmate = ({ changesProvider, from }: Migration): boolean => changesProvider && typeof from !== 'string';

function splicesBetween(before: string, after: string): Splice[] {
  let start = 0;
  return diffLines(before, after).flatMap(({ value, added, removed }) => {
    const found = { start, end: (start += added ? 0 : value.length), text: added ? value : '' };
    return added || removed ? [found] : [];
  });
}

function needOf(unit: OpenedUnit, generated: Generated, after: string | undefined, migration: Migration): Need[] {
  const { label, template, location } = generated;
  if (after === undefined) return template ? [{ unit, generated, file: template.file, splices: [] }] : [];
  unit.editedTexts.set(generated.path, after);
  if (!template) {
    const message = `What generate "${label}" writes needs edits, and tfpx cannot tell where its text is written.`;
    const help =
      'Write it as a `generate` block in HCL, with its contents in a heredoc or in a file for file() or templatefile(). Then migrate again.';
    migration.blockers.push(remark(message, help, location));
    return [];
  }
  const { splices, stuck } = templateEdits(template, after);
  for (const place of [...stuck, ...(leavesTelmate(migration) ? holesMatching(template, OF_TELMATE) : [])]) {
    const message = `What generate "${label}" writes needs edits in a part that this interpolation or directive gives.`;
    const help =
      'Write that part out as plain text, and migrate again. Interpolations that give the value of a provider setting can stay.';
    migration.blockers.push(remark(message, help, place));
  }
  if (generated.isKept) {
    const message = `generate "${label}" has if_exists = "skip", so Terragrunt keeps the old file in the cache.`;
    migration.notes.push(asWarning(remark(message, "Delete each unit's .terragrunt-cache before init.", location)));
  }
  return [{ unit, generated, file: template.file, splices }];
}

/** Units that share a block get the same text from it, so each must need the same edits. */
function agreedSplices(needs: Need[], migration: Migration): Splice[] {
  return [...groupBy(needs, ({ generated }) => generated.label).values()].flatMap(([first, ...others]) => {
    const differing = others.find(({ splices }) => JSON.stringify(splices) !== JSON.stringify(first?.splices));
    if (!first || !differing) return first?.splices ?? [];
    const message = `${first.unit.dir} and ${differing.unit.dir} need different edits of generate "${first.generated.label}".`;
    const help = 'Move the block into the terragrunt.hcl of each unit that includes it, and migrate again.';
    migration.blockers.push(remark(message, help, first.generated.location));
    return [];
  });
}

/** The file may hold inputs that were edited too. */
function withSplices({ path, text }: Template['file'], wanted: Splice[], migration: Migration): FileChange {
  const edited = migration.files.find((file) => file.path === path)?.after ?? text;
  const all = [...wanted, ...splicesBetween(text, edited)];
  const splices = [...new Map(all.map((it) => [JSON.stringify([it.start, it.end, it.text]), it])).values()];
  const clash = splices.find((one) =>
    splices.some((other) => other !== one && one.start < other.end && other.start < one.end),
  );
  if (!clash) return { path, before: text, after: splice(text, splices) };
  const message = 'Two things that are written here need different edits.';
  const help = 'Give each generate block and each input a text of its own, and migrate again.';
  migration.blockers.push(remark(message, help, locate({ path, text }, clash.start)));
  return { path, before: text, after: edited };
}

/** Afterwards the migration's files and remarks name no generated file. */
function placeGeneratedEdits(units: readonly OpenedUnit[], migration: Migration): void {
  const generated = units.flatMap((unit) => unit.generated);
  const texts = new Map(migration.files.map(({ path, after }) => [path, after]));
  const needs = units.flatMap((unit) =>
    unit.generated.flatMap((it) => needOf(unit, it, texts.get(it.path), migration)),
  );
  const changes = [...groupBy(needs, ({ file }) => file.path).values()].flatMap((ofFile) => {
    const splices = agreedSplices(ofFile, migration);
    return ofFile[0] && splices.length > 0 ? [withSplices(ofFile[0].file, splices, migration)] : [];
  });
  const isReplaced = (path: string): boolean => [...generated, ...changes].some((file) => file.path === path);
  migration.files = [...migration.files.filter(({ path }) => !isReplaced(path)), ...changes];

  const placed = (found: Remark): Remark => ({
    ...found,
    location: found.location && writtenAt(generated, found.location),
  });
  migration.blockers = withoutRepeats(migration.blockers.map(placed));
  migration.notes = withoutRepeats(migration.notes.map(placed));
}

export function finishUnits(units: readonly OpenedUnit[], migration: Migration, keeps: Request['keeps']): void {
  placeGeneratedEdits(units, migration);
  migration.notes.push(...units.flatMap((unit) => unitNotes(unit, leavesTelmate(migration))));
  if (keeps !== 'state') return;
  // What stands in the way of the HCL does not stop the state.
  migration.notes.push(...migration.blockers.filter(({ rule }) => rule === RULE).map(asWarning));
  migration.blockers = migration.blockers.filter(({ rule }) => rule !== RULE);
}
