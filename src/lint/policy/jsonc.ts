import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { locate } from '../../hcl/locate.ts';
import type { InputError } from '../../util/errors.ts';
import { refuseDeepJson } from '../../util/json-depth.ts';
import type { Location } from '../../util/location.ts';
import { unknownKey } from '../../util/suggest.ts';
import { errorAt } from './policy.ts';

const MAX_DEPTH = 16;

/** A file of settings in JSON with comments. Each error names its line. */
export class JsoncFile {
  constructor(
    readonly path: string,
    readonly text: string,
    /** Such as `config file`. */
    private readonly kind: string,
  ) {}

  at(node: Node): Location {
    return locate(this, node.offset);
  }

  error(node: Node, message: string): InputError {
    return errorAt(this.at(node), message);
  }

  /** The members of the file's object, which has `version` under `versionKey`. */
  open(versionKey: string, version: number, keys: readonly string[]): Map<string, Node> {
    const root = this.parse();
    const members = this.membersOf(root, `The ${this.kind}`);
    const given = members.get(versionKey);
    // Before the keys: those of a later version would be reported as misspelt.
    if (given && given.value !== version)
      throw this.error(given, `This tfpx reads only "${versionKey}": ${version} of the ${this.kind}.`);
    this.checkKeys(members, keys);
    if (!given) throw this.error(root, `The ${this.kind} needs "${versionKey}": ${version}.`);
    return members;
  }

  membersOf(node: Node, what: string): Map<string, Node> {
    if (node.type !== 'object') throw this.error(node, `${what} must be an object.`);
    const members = new Map<string, Node>();
    for (const property of node.children ?? []) {
      const [key, value] = property.children as [Node, Node];
      const name = key.value as string;
      if (members.has(name)) throw this.error(key, `${JSON.stringify(name)} is set twice.`);
      members.set(name, value);
    }
    return members;
  }

  /** An object in a list. `name` is such as `allow entry`. */
  entry(node: Node, name: string, keys: readonly string[]): JsoncEntry {
    const members = this.membersOf(node, `Each ${name}`);
    this.checkKeys(members, keys);
    const required = (key: string): Node => {
      const value = members.get(key);
      if (!value) throw this.error(node, `This ${name} needs "${key}".`);
      return value;
    };
    return { members, required, text: (key) => this.textOf(required(key), `"${key}"`) };
  }

  itemsOf(node: Node | undefined, key: string, items = 'entries'): Node[] {
    if (node && node.type !== 'array') throw this.error(node, `"${key}" must be a list of ${items}.`);
    return node?.children ?? [];
  }

  textOf(node: Node, what: string): string {
    const value: unknown = node.value;
    if (typeof value === 'string' && value.trim()) return value.trim();
    throw this.error(node, `${what} must be a string that is not empty.`);
  }

  private checkKeys(members: Map<string, Node>, keys: readonly string[]): void {
    for (const [name, value] of members) {
      if (!keys.includes(name)) throw this.error(value.parent ?? value, unknownKey(name, keys));
    }
  }

  private parse(): Node {
    refuseDeepJson(this.text, MAX_DEPTH, (at) => errorAt(locate(this, at), `Nested deeper than ${MAX_DEPTH} levels.`));
    const errors: ParseError[] = [];
    const root = parseTree(this.text, errors, { allowTrailingComma: true });
    const [first] = errors;
    if (root && !first) return root;
    const problem = first ? printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&') : 'empty';
    throw errorAt(locate(this, first?.offset ?? 0), `The ${this.kind} is not valid JSON: ${problem.toLowerCase()}.`);
  }
}

interface JsoncEntry {
  members: Map<string, Node>;
  required: (key: string) => Node;
  /** A string that is required. */
  text: (key: string) => string;
}
