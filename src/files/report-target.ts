import { readFileSync, realpathSync, statSync } from 'node:fs';
import { InputError } from '../util/errors.ts';
import { decodeText, isInput, MAX_DOCUMENT_BYTES } from './read.ts';

/** A run need not read these for them to be its module's: a plan file brings its own copies. */
const SOURCE_NAME = /\.(?:(?:tf|tofu|tfvars)(?:\.json)?|hcl|tfstate(?:\.\d+)?(?:\.backup)?)$|\.tfpx\.jsonc$/i;
/** A key of a state, a Pulumi stack or a plan. In a report, its quotes would be escaped. */
const STATE_OR_PLAN_KEY = /[{,]\s*"(?:lineage|encrypted_data|deployment|checkpoint|planned_values|changeSummary)"\s*:/;

function objectionTo(path: string): string | undefined {
  const file = statSync(path, { bigint: true, throwIfNoEntry: false });
  if (file && !file.isFile()) return undefined;
  if (file && isInput(file)) return 'is an input of this run';
  if ([path, file ? realpathSync(path) : ''].some((name) => SOURCE_NAME.test(name)))
    return 'is named like a state or a configuration file';
  if (!file) return undefined;
  if (file.size > MAX_DOCUMENT_BYTES) return 'is too large to be an earlier report';
  const text = decodeText(readFileSync(path));
  const holdsOne = text.startsWith('PK\x03\x04') || (/^\s*\{/.test(text) && STATE_OR_PLAN_KEY.test(text));
  return holdsOne ? 'holds a state or a plan' : undefined;
}

/** A report may replace an earlier one, but never an input or a state. */
export function checkReportTarget(path: string): void {
  const objection = objectionTo(path);
  if (objection) throw new InputError(`${path} ${objection}, so tfpx writes no report there. Name another file.`);
}
