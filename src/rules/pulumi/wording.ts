import { pulumiName } from '../../providers/pulumi/names.ts';
import { firstWrapping } from '../../providers/pulumi/releases.ts';
import { guestKindOf } from '../../providers/resource-types.ts';
import type { ResourceChange } from '../../terraform/plan.ts';
import type { Claim } from '../rule.ts';

type Words = Pick<Claim, 'message' | 'help'>;

const AS_JSON = 'For an exact verdict, lint the output of: pulumi preview --json';

/** Fixes that take another way in Pulumi, not just other words. */
const FIXES: Record<string, string> = {
  'bpg/speed-zeros': 'Set ignoreChanges for the speed of each disk, as in "disks[0].speed".',
  'bpg/undeclared-disk':
    'Add the disk at the end of disks. If only the phantom speed changes, set ignoreChanges for each disk, as in "disks[0].speed".',
  'bpg/cdrom-blocks-update': 'Write cdrom: { enabled: true, fileId: "none" }, or set ignoreChanges: ["cdrom"].',
  'bpg/keys-whitespace': 'Trim each key, and give a text that holds several as one element for each.',
  'core/forgotten': 'retainOnDelete keeps it. Import it wherever it is to be managed next.',
  'core/guest-destroyed':
    'To keep it, declare it again, or give its new name an alias to the old one. If you mean it, pass --allow with its URN.',
  'core/id-collision': 'Leave vmId unset. To destroy the old guest first, set deleteBeforeReplace.',
};

const PHRASES: [RegExp, string][] = [
  [/For an exact verdict, lint .*/, AS_JSON],
  [/Lint the JSON of a plan from Terraform[^,]*/, 'Lint the output of pulumi preview --json'],
  [/ A depends_on on a module .*?\./, ''],
  [/ With dynamic over a map.*?\./, ''],
  [/ Remove the import block once it is applied\./, ' Remove the import option once it is done.'],
  [/apply its source first with -target and plan again/, 'update its source first with --target and preview again'],
  [/With a JSON plan/, 'With preview --json'],
  [/\b([Aa]dd|under) disk\b(?! block)/g, '$1 disks'],
  [/\bdisk blocks\b/g, 'disks'],
  [/\b(a|no|its|new) disk block\b/gi, '$1 disk entry'],
  [/\bthe configuration\b/g, 'the program'],
  [/\bThe configuration\b/g, 'The program'],
  [/\b(the|this|a|every|next|later) plan\b/gi, '$1 preview'],
  [/\b(the|this|every) apply\b/gi, '$1 update'],
  [/\bApply once\b/g, 'Run pulumi up once'],
  [/\bApply when\b/g, 'Update when'],
  [/\bApplying\b/g, 'The update'],
  [/\bbefore you apply\b/g, 'before you run pulumi up'],
  [/\buntil apply\b/g, 'until the update'],
  [/\bwith this address\b/g, 'with its URN'],
  [/(\w) = /g, '$1: '],
];

const QUOTED = /("(?:[^"\\]|\\.)*")/;
const SNAKE_CASE = /\b[a-z][a-z\d]*(?:_[a-z\d]+)+\b/g;
const BPG_VERSION = /\b(0\.\d+\.\d+)\b( or later)?/g;

function versionInWords(_: string, version: string, orLater?: string): string {
  const wrapping = orLater ? firstWrapping(version) : undefined;
  return wrapping ? `${wrapping} or later` : `bpg ${version}${orLater ?? ''}`;
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

/** Puts a sentence about Terraform and bpg into Pulumi's terms. The user's own values stay as they are. */
export function inPulumiTerms(text: string, { address, type, before, after }: ResourceChange): string {
  const isUsers = (word: string): boolean => stringsIn([address, before, after]).some((value) => value.includes(word));
  const reword = (prose: string): string =>
    PHRASES.reduce((sofar, [phrase, replacement]) => sofar.replace(phrase, replacement), prose)
      .replace(SNAKE_CASE, (word) => (isUsers(word) ? word : pulumiName(word, guestKindOf(type))))
      .replace(BPG_VERSION, versionInWords);
  return text
    .split(QUOTED)
    .map((part, index) => (index % 2 === 0 ? reword(part) : part))
    .join('');
}

/** What a rule's claim says to a user of Pulumi. */
export function claimForPulumi(rule: string, claim: Claim, resource: ResourceChange): Words {
  const isSecret =
    rule === 'core/hidden-difference' && claim.lines?.every(({ sensitive, path }) => sensitive && path.length > 0);
  if (isSecret) {
    return {
      message: 'A secret changes. Pulumi shows neither side, so it counts as a real change.',
      help: 'Check that you mean to change it.',
    };
  }
  if (rule.startsWith('pulumi/')) return claim;
  return { message: inPulumiTerms(claim.message, resource), help: FIXES[rule] ?? inPulumiTerms(claim.help, resource) };
}
