import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Scratch } from '../../files/scratch.ts';
import { isConfigurationFile, readModule } from '../../hcl/module.ts';
import { Sources } from '../../hcl/sources.ts';
import type { Block, SourceFile } from '../../hcl/syntax.ts';
import { blocksOf } from '../../hcl/walk.ts';
import type { JsonObject } from '../../util/json.ts';
import { LOCK_FILE } from '../lock-file.ts';
import type { Program } from '../process.ts';
import { dataDirOf, jsonBlocks, parseJsonFile, pointerPathOf } from './settings.ts';

const STORAGE_BLOCKS = ['backend', 'cloud', 'encryption'];

function reducedHcl({ text, body }: SourceFile, alsoKept: string[]): string {
  const written = ({ start, end }: Block): string => `${text.slice(start, end)}\n`;
  const storage = blocksOf(body, 'terraform').flatMap((it) => STORAGE_BLOCKS.flatMap((type) => blocksOf(it, type)));
  const others = alsoKept.flatMap((type) => blocksOf(body, type));
  return `terraform {\n${storage.map(written).join('')}}\n${others.map(written).join('')}`;
}

function reducedJson(file: JsonObject, alsoKept: string[]): string {
  const only = (object: JsonObject, keys: string[]): JsonObject =>
    Object.fromEntries(keys.map((it) => [it, object[it]]));
  const terraform = jsonBlocks(file.terraform).map((block) => only(block, STORAGE_BLOCKS));
  return JSON.stringify({ terraform, ...only(file, alsoKept) });
}

/**
 * A stand-in for a root module that has its backend and nothing else. Pull and push then work whichever providers
 * and modules the HCL or the lock file name, installed or not.
 */
export async function backendOnly(scratch: Scratch, dir: string, program: Program): Promise<string> {
  const module = await readModule(dir, new Sources());
  const standIn = scratch.enter(dir);
  const left = [...readdirSync(standIn).filter(isConfigurationFile), LOCK_FILE, '.terraform', 'errored.tfstate'];
  for (const name of left) scratch.remove(join(standIn, name));
  // OpenTofu evaluates variables and locals in these blocks.
  const alsoKept = program.name === 'tofu' ? ['variable', 'locals'] : [];
  for (const file of module.files) scratch.write(join(standIn, basename(file.path)), reducedHcl(file, alsoKept));
  for (const { path, text } of module.jsonFiles) {
    scratch.write(join(standIn, basename(path)), reducedJson(parseJsonFile(path, text), alsoKept));
  }
  const [realData, data] = [dataDirOf(dir), join(standIn, '.terraform')];
  scratch.copy(pointerPathOf(realData), pointerPathOf(data));
  scratch.copy(join(realData, 'environment'), join(data, 'environment'));
  return standIn;
}
