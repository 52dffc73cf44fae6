import { resolve } from 'node:path';
import type { InstanceKey } from '../../../hcl/address.ts';
import type { Configuration } from '../../../hcl/configuration.ts';
import type { DraftBody, DraftFile } from '../../../hcl/edit/draft.ts';
import { printFile } from '../../../hcl/edit/print.ts';
import type { InputSource } from '../../../hcl/input-source.ts';
import { followingFiles, type Module, type Resource, resourceKey } from '../../../hcl/module.ts';
import { ModuleInstance, stepOf } from '../../../hcl/module-instance.ts';
import type { ModuleNode } from '../../../hcl/module-tree.ts';
import { bindingOf, type Scope } from '../../../hcl/scope.ts';
import type { SourceFile } from '../../../hcl/syntax.ts';
import { isObject, toJson, type Value } from '../../../hcl/value.ts';
import { Work } from '../../../hcl/work.ts';
import { type AttributePath, withValueAt } from '../../../util/attribute-path.ts';
import type { Json } from '../../../util/json.ts';
import { oncePer, remembered } from '../../../util/memo.ts';
import type { FileChange } from '../config/edit-config.ts';
import { inDraft, valueFrom } from './root-inputs.ts';

/** The key of the resource or module instance that a scope belongs to. */
export function instanceKeyOf(scope: Scope): InstanceKey | undefined {
  const value = (bindingOf(scope, 'each') ?? bindingOf(scope, 'count'))?.value;
  const key = isObject(value) ? (value.key ?? value.index) : undefined;
  return typeof key === 'string' || typeof key === 'number' ? key : undefined;
}

/** Terragrunt units that share a source each add files of their own to it. */
const keyOf = oncePer(({ dir, files }: Module): string =>
  JSON.stringify([resolve(dir), ...files.map(({ path }) => path)]),
);

/** Every root module and workspace in view, evaluated from the drafts as they now stand. */
export class EditedRoots {
  /** Goes up whenever a scope may be out of date. While it is 0, the configurations are used as they were read. */
  edition = 0;
  /** The files whose blocks had an input converted. */
  readonly convertedIn = new Set<string>();
  #roots?: ModuleInstance[];
  readonly #modules = new Map<string, () => Module>();
  readonly #undo: (() => void)[] = [];
  readonly #supposed: { at: number; name: string; path: AttributePath; value: Json }[] = [];
  readonly #inputFiles = new Set<DraftFile>();
  readonly #dataFiles = new Map<string, FileChange>();

  constructor(
    readonly configurations: readonly Configuration[],
    private readonly draftOf: (source: SourceFile) => DraftFile,
  ) {}

  /** How many edits were kept. */
  get edits(): number {
    return this.#undo.length;
  }

  /** The syntax trees that these hold are drafts, so whatever is found in them can be edited. */
  get roots(): ModuleInstance[] {
    const modules = new Map<string, Module>();
    return (this.#roots ??= this.configurations.map(({ scope }, at) => this.#read(scope.module, at, modules)));
  }

  #read({ root, node }: ModuleInstance, at: number, modules: Map<string, Module>): ModuleInstance {
    const drafted = (file: SourceFile): SourceFile => ({ ...file, body: this.draftOf(file) });
    const nodeOf = ({ module, children, ...rest }: ModuleNode): ModuleNode => ({
      ...rest,
      module: remembered(modules, keyOf(module), (key) =>
        remembered(this.#modules, key, () => followingFiles(module, module.files.map(drafted)))(),
      ),
      children: new Map([...children].map(([name, child]) => [name, nodeOf(child)])),
    });
    const texts = [...this.#dataFiles.values()].map(({ path, after }) => [path, after] as const);
    const files = { ...root.files, sources: root.files.sources.under(new Map(texts)) };
    const byName = new Map([...root.inputSources.byName].map(([name, source]) => [name, this.#drafted(source)]));
    const forNew = root.inputSources.forNew && this.#drafted(root.inputSources.forNew);
    const inputSources = { ...root.inputSources, byName, forNew };
    const context = { ...root, files, work: new Work(), inputSources, inputs: new Map(root.inputs) };
    const tree = nodeOf(node);
    for (const name of tree.module.variables.keys()) {
      const given = byName.get(name);
      const isSetAnew =
        given?.kind === 'unit' &&
        forNew?.kind === 'unit' &&
        given.file.path !== forNew.file.path &&
        valueFrom(forNew, name, tree.module, context) !== undefined;
      const source = isSetAnew ? forNew : (given ?? forNew);
      const value = source && valueFrom(source, name, tree.module, context);
      if (!source || value === undefined) continue;
      context.inputs.set(name, value);
      byName.set(name, source);
    }
    for (const supposed of this.#supposed.filter((each) => each.at === at))
      context.inputs.set(
        supposed.name,
        withValueAt(toJson(context.inputs.get(supposed.name) ?? null), supposed.path, supposed.value) as Value,
      );
    return new ModuleInstance(context, tree);
  }

  #drafted(source: InputSource): InputSource {
    if (!('file' in source)) return source;
    this.#inputFiles.add(this.draftOf(source.file));
    return inDraft(source, this.draftOf(source.file));
  }

  #refresh(): void {
    this.edition++;
    this.#roots = undefined;
  }

  /** From here on, every site reads the drafts, with all that steps have done to them so far. */
  open(): void {
    this.#refresh();
  }

  /** Every known instance of every module. */
  instances(): ModuleInstance[] {
    const under = (owner: ModuleInstance): ModuleInstance[] => [
      owner,
      ...[...owner.module.calls]
        .flatMap(([name, call]) =>
          [...(owner.repetitionOf(call).instances?.keys() ?? [undefined])].flatMap(
            (key) => owner.child(stepOf(name, key)) ?? [],
          ),
        )
        .flatMap(under),
    ];
    return this.roots.flatMap(under);
  }

  /** The scope that an instance of a resource has now, for the one that it had when it was read. */
  scopeOf(resource: Resource, original: Scope): Scope {
    if (this.edition === 0 || !original.module) return original;
    const at = this.configurations.findIndex(({ scope }) => scope.module.root === original.module?.root);
    const owner = original.module.path.reduce((parent, step) => parent?.child(step), this.roots[at]);
    const edited = owner?.module.resources.get(resourceKey(resource));
    return owner && edited ? owner.repetitionOf(edited).scopeOf(instanceKeyOf(original)) : original;
  }

  /** Call it before an attribute is changed, or an item is put into a body. */
  willEdit(part: DraftBody | { text: string }): void {
    if (!('items' in part)) {
      const { text } = part;
      return void this.#undo.push(() => (part.text = text));
    }
    const items = part.items.map((item) => ({ item, above: [...item.above] }));
    this.#undo.push(() => (part.items = items.map(({ item, above }) => Object.assign(item, { above }))));
  }

  editData(change: FileChange): void {
    const key = resolve(change.path);
    const earlier = this.#dataFiles.get(key);
    this.#undo.push(() => (earlier ? this.#dataFiles.set(key, earlier) : this.#dataFiles.delete(key)));
    this.#dataFiles.set(key, { ...(earlier ?? change), after: change.after });
  }

  dataText(path: string): string | undefined {
    return this.#dataFiles.get(resolve(path))?.after;
  }

  /** Stands in for an edit that only the user can make, to see within an `attempt` whether it would do. */
  suppose({ root }: Scope, [name, ...path]: AttributePath, value: Json): void {
    this.#supposed.push({ at: this.roots.findIndex((each) => each.root === root), name: String(name), path, value });
    this.#undo.push(() => this.#supposed.pop());
  }

  /** Makes edits, and takes them back if there is no result. */
  orUndo<Result>(edit: () => Result | undefined): Result | undefined {
    const mark = this.#undo.length;
    const result = edit();
    if (result === undefined) for (const step of this.#undo.splice(mark).reverse()) step();
    return result;
  }

  /** Makes edits, and takes them back unless they could all be made and `holds` is true of the result. */
  attempt(edit: () => boolean, holds: () => boolean): boolean {
    const isKept = this.orUndo(() => {
      if (!edit()) return undefined;
      this.#refresh();
      return holds() || undefined;
    });
    if (!isKept) this.#refresh();
    return isKept ?? false;
  }

  /** The edited files that belong to no module: tfvars, a unit's inputs, data. */
  get changes(): FileChange[] {
    const inputs = [...this.#inputFiles].map((file) => ({
      path: file.source.path,
      before: file.source.text,
      after: printFile(file),
    }));
    return [...inputs, ...this.#dataFiles.values()].filter(({ before, after }) => before !== after);
  }
}
