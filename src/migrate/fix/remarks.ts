// Each remark is a step, so that the engine gives it its id and its place. None of them edits.
import { isDeepStrictEqual } from 'node:util';
import { attributeOf } from '../../hcl/edit/body.ts';
import { listOf } from '../../rules/wording.ts';
import { dottedPath, formatPath } from '../../util/attribute-path.ts';
import type { Json } from '../../util/json.ts';
import { MASK } from '../../util/secrets.ts';
import { knownPending } from '../engine/checks/pending-changes.ts';
import type { PlacedMessage, ResourceDraft } from '../engine/resource-draft.ts';
import { shown } from '../engine/values/match-attribute.ts';
import { causeOf, type FixSettings, isTaken, type Judged } from './cause.ts';
import { reasonToIgnore } from './ignore.ts';
import { type Remedy, ridesOnNoise, type Settled } from './settle.ts';

type Teller = (resource: ResourceDraft, settled: Settled, settings: FixSettings) => void;

const nameOf = ({ path }: Judged): string => String(path.findLast((step) => typeof step === 'string'));
const pathsOf = (differences: Judged[]): string =>
  listOf(
    differences.map(({ path }) => formatPath(path)),
    6,
  );

function show(difference: Judged, value: Json | undefined): string {
  if (difference.isBlock) return value === undefined ? '(no block)' : '{ … }';
  if (value === null || value === undefined) return '(not set)';
  const written = attributeOf(difference.site.body, nameOf(difference));
  if (written && difference.site.isSensitive(written.text)) return MASK;
  const text = shown(nameOf(difference), value);
  return text === '…' ? '(a long value)' : text;
}

const change = (difference: Judged, from: Json | undefined, to: Json | undefined): string =>
  `${difference.isOrder ? 'The order of ' : ''}${formatPath(difference.path)}: ${show(difference, from)} -> ${show(difference, to)}`;

function at({ first }: Settled, difference: Judged): Pick<PlacedMessage, 'instance' | 'path' | 'at'> {
  const { site, path } = difference;
  const place = attributeOf(site.body, nameOf(difference)) ?? site.declaration;
  return { instance: first.site.instance, path: formatPath(path), at: place };
}

const endedBy = ({ remedies }: Settled, remedy: Remedy): Judged[] =>
  [...remedies].filter(([each, own]) => own === remedy && causeOf(each) === 'noise').map(([each]) => each);

const NEVER_SENT = 'The provider never sends that change. If you mean it, make it in Proxmox, and then in the HCL.';

function why({ finding, isOrder }: Judged): string {
  if (isOrder) return 'Terraform pairs blocks by their position, and the provider lists them in this order.';
  return finding?.message ?? 'The guest is the same either way.';
}

/** Sorting moves a block, so its index does not count. */
const isSame = (one: Judged) => (other: Judged) =>
  dottedPath(one.path) === dottedPath(other.path) &&
  (one.isBlock ? !one.hcl === !other.hcl : isDeepStrictEqual([one.guest, one.hcl], [other.guest, other.hcl]));

const staying = ({ last }: Settled, cause: string, settings: FixSettings): Judged[] =>
  last.differences.filter((each) => causeOf(each) === cause && !isTaken(each, settings));

export const REMARKS: Record<string, Teller> = {
  'fix/false-diff'(resource, settled) {
    for (const each of endedBy(settled, 'hcl').filter(({ isUnsent }) => !isUnsent))
      resource.note({ ...at(settled, each), message: change(each, each.hcl, each.guest), help: why(each) });
  },
  'fix/state'(resource, settled) {
    const help = 'An apply would only have stored this, and sent nothing to the guest.';
    for (const each of endedBy(settled, 'state').filter(({ isUnsent }) => !isUnsent))
      resource.note({ ...at(settled, each), message: `In the state: ${change(each, each.guest, each.hcl)}`, help });
  },
  'fix/never-sent'(resource, settled) {
    for (const each of endedBy(settled, 'hcl').filter(({ isUnsent }) => isUnsent)) {
      const message = `${change(each, each.hcl, each.guest)}, which is what the guest has. ${why(each)}`;
      resource.warn({ ...at(settled, each), message, help: NEVER_SENT });
    }
    for (const each of endedBy(settled, 'state').filter(({ isUnsent }) => isUnsent)) {
      const message = `In the state: ${change(each, each.guest, each.hcl)}. The guest stays as it is. ${why(each)}`;
      resource.warn({
        ...at(settled, each),
        message,
        help: 'The provider never sends that change. If you mean it, make it in Proxmox.',
      });
    }
  },
  'fix/ignored'(resource, settled) {
    for (const each of endedBy(settled, 'ignore')) {
      const message = `${dottedPath(each.path)} is now in ignore_changes, since no value ends its diff. ${reasonToIgnore(each, settled.first.site.instance.source)}`;
      resource.warn({
        ...at(settled, each),
        message,
        help: 'A later edit of it is ignored too. Take the entry out to apply one.',
      });
    }
  },
  'fix/held'(resource, settled) {
    const { first, isHeld } = settled;
    const noise = isHeld ? first.differences.filter((each) => causeOf(each) === 'noise') : [];
    if (noise.length === 0) return;
    const cause = ridesOnNoise(first)
      ? `The update that it causes also changes ${listOf(first.effects, 6)}, which no line shows.${first.lost.length > 0 ? ` DO NOT APPLY IT: the guest would lose the volume on ${listOf(first.lost, 6)}.` : ''}`
      : 'For another guest of this block, it brings a real change with it.';
    resource.warn({
      instance: first.site.instance,
      message: `The false diff of ${pathsOf(noise)} stays. ${cause}`,
      help: 'tfpx lint-plan explains that change. If you accept it, apply, and run tfpx fix again. tfpx fix --drift ends the diff without an apply.',
    });
  },
  'fix/own-edit'(resource, settled, settings) {
    const edits = staying(settled, 'edit', settings);
    // With --drift, each is named along with the guest's value.
    if (edits.length === 0 || settings.drift) return;
    const message = `These real changes stay in the plan: ${pathsOf(edits)}.`;
    resource.note({
      instance: settled.first.site.instance,
      message,
      help: 'tfpx lint-plan tells what applying them does.',
    });
  },
  'fix/drift'(resource, settled, settings) {
    const drift = staying(settled, 'drift', settings);
    if (drift.length === 0) return;
    resource.warn({
      instance: settled.first.site.instance,
      message: [
        'Changed outside Terraform, and left as it is:',
        ...drift.map((each) => `  ${change(each, each.hcl, each.guest)}`),
      ].join('\n'),
      help: 'An apply may undo that. tfpx fix --drift takes it into the HCL.',
    });
  },
  'fix/not-evaluated'(resource, { first: { site, unknown } }) {
    if (unknown.length === 0) return;
    resource.warn({
      instance: site.instance,
      message: `tfpx cannot work out ${listOf(unknown.map(formatPath), 6)}, so a false diff there stays.`,
      help: 'Pass the inputs with --var and --var-file. tfpx lint-plan judges the real plan.',
    });
  },
  'fix/not-ended'(resource, settled, settings) {
    const { first, last, remedies, isHeld } = settled;
    const refuse = (each: Judged, message: string, help: string): void =>
      resource.refuse({ ...at(settled, each), message, help });
    const apart = 'Give this guest an input or a block of its own, or apply the edits that are pending first.';
    const kept = first.differences.filter((each) => !remedies.has(each));
    for (const each of kept.filter(
      (it) => !it.isHidden && !it.isOrder && causeOf(it) !== 'noise' && !last.differences.some(isSame(it)),
    ))
      refuse(
        each,
        `The edit that other guests need would take ${formatPath(each.path)} out of this one's plan.`,
        apart,
      );
    const { instance } = first.site;
    // The plan would seem to be fixed, and still update the guest.
    if (remedies.size > 0 && last.differences.every(({ isHidden }) => isHidden))
      for (const { message, help, onNode } of knownPending(instance, instance.source))
        resource.refuse({ instance, message, help, onNode });
    for (const each of isHeld ? [] : last.differences) {
      const place = formatPath(each.path);
      if (isTaken(each, settings))
        refuse(
          each,
          `tfpx found no edit that ends the diff of ${place}. ${why(each)}`,
          each.finding?.help ?? 'Write it as the guest has it, or add it to ignore_changes.',
        );
      else if (!first.differences.some(isSame(each)))
        refuse(each, `The edits would bring a change of ${place} into this guest's plan.`, apart);
      else if (last.isIdle && each.verdict === 'hazard' && each.finding)
        refuse(each, `No apply ends the diff of ${place}. ${each.finding.message}`, each.finding.help);
    }
  },
};
