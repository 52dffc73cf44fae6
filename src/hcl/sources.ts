import { lstatSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { MEBIBYTE, reading, readText } from '../files/read.ts';
import { remembered } from '../util/memo.ts';
import { isJsonConfiguration } from './file-names.ts';
import type { BlockLookup } from './json/language.ts';
import { assertValidHcl, initParser, parseFile, SyntaxMismatch } from './parse.ts';
import type { SourceFile } from './syntax.ts';

/** The parser needs a few hundred bytes of memory for each byte of text. */
const MAX_SOURCE_BYTES = 4 * MEBIBYTE;

/** The files of a configuration: the disk, under an overlay of texts that win over it. */
export class Sources {
  readonly #overlay: ReadonlyMap<string, string>;
  readonly #texts = new Map<string, string | undefined>();

  constructor(
    overlay: ReadonlyMap<string, string> = new Map(),
    private readonly usesDisk: boolean = true,
    /** The path under which a module's folder or file is known. */
    readonly nameOf: (path: string) => string = (path) => path,
  ) {
    this.#overlay = new Map([...overlay].map(([path, text]) => [resolve(path), text]));
  }

  /** The same files, with these texts in place of theirs. */
  under(texts: ReadonlyMap<string, string>): Sources {
    return texts.size === 0 ? this : new Sources(new Map([...this.#overlay, ...texts]), this.usesDisk, this.nameOf);
  }

  isOverlaid(path: string): boolean {
    return this.#overlay.has(resolve(path));
  }

  /** The names in a folder, sorted. A folder that does not exist has none. */
  list(dir: string): string[] {
    const overlaid = [...this.#overlay.keys()].filter((path) => dirname(path) === resolve(dir));
    const onDisk = this.#stat(dir)?.isDirectory() ? reading(dir, () => readdirSync(dir)) : [];
    return [...new Set([...onDisk, ...overlaid.map((path) => basename(path))])].sort();
  }

  /** Nothing if there is no regular file at `path`. A broken link is an error, as in Terraform. */
  read(path: string): string | undefined {
    return remembered(
      this.#texts,
      resolve(path),
      (key) => this.#overlay.get(key) ?? (this.#stat(path)?.isFile() ? readText(path, MAX_SOURCE_BYTES) : undefined),
    );
  }

  #stat(path: string): ReturnType<typeof statSync> {
    if (!this.usesDisk) return undefined;
    return reading(path, () => {
      const found = statSync(path, { throwIfNoEntry: false });
      if (!found && lstatSync(path, { throwIfNoEntry: false })) throw new Error('it is a broken link');
      return found;
    });
  }
}

/** A syntax error is thrown in HCL's own words. */
export async function parseSource(path: string, text: string, blocks?: BlockLookup): Promise<SourceFile> {
  await initParser();
  if (isJsonConfiguration(path)) return (await import('./json/file.ts')).parseJsonFile(path, text, blocks);
  try {
    return parseFile(path, text);
  } catch (error) {
    if (error instanceof SyntaxMismatch) await assertValidHcl(path, text);
    throw error;
  }
}

/** What a file holds, or would hold after an edit of its `text`. */
export function storedText({ text, json }: SourceFile, edited: string = text): string {
  if (!json) return edited;
  return edited === text ? json.text : json.merge(edited);
}
