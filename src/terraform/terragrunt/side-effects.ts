import { existsSync } from 'node:fs';
import { constantOf } from '../../hcl/settings.ts';
import { Sources } from '../../hcl/sources.ts';
import type { SourceFile } from '../../hcl/syntax.ts';
import { argumentsWithin, blocksOf } from '../../hcl/walk.ts';
import { unlessRefused } from '../../util/errors.ts';
import { ANY } from '../readers/source-pattern.ts';
import { filesRead } from './files-read.ts';
import { nodesIn, parsedFile } from './written.ts';

const REACHES_OUT = /\b(run_cmd|sops_decrypt_file|get_aws_\w+|get_working_dir|templatestring)\b/;
const READS_MORE = /\b(read_terragrunt_config|templatefile)\b/;

function inConfig({ body }: SourceFile): string | undefined {
  const calls = argumentsWithin(body)
    .flatMap(nodesIn)
    .flatMap((node) => (node.kind === 'call' ? node.name : []));
  const call = calls.find((name) => REACHES_OUT.test(name));
  if (call) return `calls ${call}`;
  if (blocksOf(body, 'dependency').length > 0) return "reads a dependency's state";
  const binary = constantOf(body, 'terraform_binary');
  const isUsual = binary === undefined || binary === 'terraform' || binary === 'tofu';
  return isUsual && blocksOf(body, 'engine').length === 0 ? undefined : 'names a program to run';
}

/** Why rendering a unit may do more than read files, as a phrase such as "calls run_cmd". Needs `initParser`. */
export function sideEffectOf(unitFile: string): string | undefined {
  const { configs, templates } = filesRead(unitFile);
  if ([...configs, ...templates].some((path) => path.includes(ANY))) return 'reads a file that only a run can name';
  const sources = new Sources();
  for (const path of configs.filter((it) => existsSync(it))) {
    const file = parsedFile(path, sources);
    const found = file ? inConfig(file) : 'reads a file that is not plain HCL';
    if (found) return found;
  }
  const text = templates.map((path) => unlessRefused(() => sources.read(path))).join('\n');
  const [call] = REACHES_OUT.exec(text) ?? READS_MORE.exec(text) ?? [];
  return call && `calls ${call}`;
}
