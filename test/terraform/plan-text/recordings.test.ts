import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { parsePlans } from '../../../src/lint/inputs/parse-plans.ts';
import { marksAt } from '../../../src/terraform/marks.ts';
import { formatPath, isWithin } from '../../../src/util/attribute-path.ts';
import { casesIn, recording } from '../../support/folders.ts';

const pairs = ['core', 'plans']
  .flatMap((folder) => casesIn(folder).map((name) => `${folder}/${name}`))
  .filter((name) => existsSync(recording(name, 'plan.json')) && existsSync(recording(name, 'plan.txt')))
  .filter((name) => !readFileSync(recording(name, 'plan.txt'), 'utf8').includes('Planning failed.'));

const read = async (name, file) => (await parsePlans(readFileSync(recording(name, file)), file)).at(-1);
const keyOf = ({ address, deposed }) => `${address} ${deposed}`;
const isPrinted = (change) =>
  !change.address.startsWith('ephemeral.') && (change.action !== 'no-op' || change.previousAddress || change.importing);

const identity = (change, hasReasons) => ({
  address: change.address,
  type: change.type,
  action: change.action,
  deposed: change.deposed,
  previousAddress: change.previousAddress,
  importing: Boolean(change.importing),
  createBeforeDestroy: Boolean(change.createBeforeDestroy),
  reason: hasReasons && change.action !== 'forget' ? change.reason : undefined,
});

const isBlank = (value) =>
  value === undefined ||
  value === null ||
  value === '' ||
  (typeof value === 'object' && Object.values(value).length === 0);
const isJsonText = (value) => typeof value === 'string' && /^[[{]/.test(value);
const tidy = (text) => text.trim().replaceAll('\r', '');

/** The paths at which the text claims something that the JSON does not have, or omits a value without saying so. */
function contradictions(shown, actual, path, change) {
  const { attributesOf, blocksOf, elementsOf, inexact } = change.hidden;
  const lists = (paths, wanted = path) => paths.some((other) => formatPath(other) === formatPath(wanted));
  if (inexact.some((other) => isWithin(path, other)) || (isBlank(shown) && isBlank(actual))) return [];
  if (marksAt(change.beforeSensitive, path) === true || marksAt(change.afterSensitive, path) === true) return [];
  if (Array.isArray(shown)) {
    const fits = (element, index, other) => contradictions(element, other, [...path, index], change).length === 0;
    const candidates = actual ?? [];
    if (!lists(blocksOf, path.slice(0, -1)) && shown.length !== candidates.length) return [formatPath(path)];
    return shown.flatMap((element, index) => {
      const isStandIn = element === null && lists(elementsOf);
      return isStandIn || candidates.some((other) => fits(element, index, other)) ? [] : formatPath([...path, index]);
    });
  }
  if (typeof shown === 'object' && shown !== null) {
    const keys = lists(attributesOf) || lists(blocksOf) ? Object.keys(shown) : Object.keys({ ...shown, ...actual });
    return keys.flatMap((key) => contradictions(shown[key], actual?.[key], [...path, key], change));
  }
  if (isJsonText(shown) && isJsonText(actual)) {
    return contradictions(JSON.parse(shown), JSON.parse(actual), path, change);
  }
  const same =
    typeof shown === 'string' && typeof actual === 'string' ? tidy(shown) === tidy(actual) : shown === actual;
  return same ? [] : [formatPath(path)];
}

describe.each(pairs)('%s', (name) => {
  it('says in text what it says in JSON', async () => {
    const [text, json] = [await read(name, 'plan.txt'), await read(name, 'plan.json')];
    const expected = new Map(json.changes.filter(isPrinted).map((change) => [keyOf(change), change]));
    expect(text.incomplete).toBe(json.incomplete);
    expect(text.changes.map(keyOf).sort()).toEqual([...expected.keys()].sort());

    for (const change of text.changes) {
      const actual = expected.get(keyOf(change));
      const hasReasons = !/tf0\.1[23]/.test(name);
      expect(identity(change, hasReasons)).toEqual(identity(actual, hasReasons));
      expect(contradictions(change.before, actual.before, [], change), change.address).toEqual([]);
      expect(contradictions(change.after, actual.after, [], change), change.address).toEqual([]);
      for (const [attribute, unknown] of Object.entries(actual.afterUnknown ?? {})) {
        const isConcealed = marksAt(change.afterSensitive, [attribute]) === true;
        if (!isConcealed) expect(change.afterUnknown[attribute] === true, attribute).toBe(unknown === true);
      }
      if (actual.replacePaths.length > 0 && change.type !== 'terraform_data') {
        const attributes = ({ replacePaths }) => new Set(replacePaths.map(([attribute]) => attribute));
        expect(attributes(change)).toEqual(attributes(actual));
      }
    }
  });
});
