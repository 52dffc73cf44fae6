import { annotate, attributeOf, blocksOf, contentOf, insert, setAttribute } from '../../../hcl/edit/body.ts';
import { DraftAttribute } from '../../../hcl/edit/draft.ts';
import { literalText, objectText } from '../../../hcl/edit/source-text.ts';
import { type ClusterFacts, type GuestFacts, guestsNamed } from '../../../pve/facts.ts';
import { numbersOf } from '../../../pve/volumes.ts';
import { type Json, stringIn } from '../../../util/json.ts';
import { constantRead } from '../../engine/config/references/renames.ts';
import type { Message } from '../../engine/report.ts';
import type { ResourceDraft } from '../../engine/resource-draft.ts';
import type { Instance, Step, ReadBackContext } from '../../engine/route.ts';
import { guestSites } from '../../engine/site.ts';
import { expressionFor } from '../../engine/values/lookup.ts';
import { valueByDefault } from '../../engine/values/possible.ts';
import { templateLookup, templateSelectorOf } from '../../engine/values/template-table.ts';
import { keepWhileSet } from '../guards.ts';
import { inputOf, moveSettings, removeAll } from '../moves.ts';

/** A wrong id goes unnoticed until a replacement, which destroys the VM and then fails. So none is ever made up. */
export function templateIdOf(
  name: string,
  instance: Instance | undefined,
  { templates, cluster }: Pick<ReadBackContext, 'templates' | 'cluster'>,
): number | undefined {
  const { guest, stored } = instance ?? {};
  const named = guestsNamed(cluster, name).filter(([, { kind }]) => kind === 'vm');
  const real = named.filter(([, { entries }]) => entries.template === '1');
  const local = real.filter(([, { node }]) => node !== undefined && node === guest?.node);
  const drives = stored?.attributes.clone === name ? [...(guest?.drives.values() ?? [])] : [];
  const linked = drives.map(({ volume = '' }) => numbersOf(volume).base?.vmid).find(Boolean);
  const [only] = [real, local, named].find(({ length }) => length === 1) ?? [];
  return templates.get(name) ?? only?.[0] ?? linked;
}

const unknownTemplate = (name: string): Message => ({
  path: 'clone',
  message: `bpg needs the id of the template "${name}", and the guest facts do not single one out.`,
  help: `Pass --template ${name}=ID (\`qm list\` shows it), or put its \`qm config\` among the guest facts. --from-api finds a template whose name is unique.`,
});

/** The id and the node of each site's template. */
function templatesOf(
  vm: ResourceDraft,
): { site: ResourceDraft['sites'][number]; name: string; id?: number; node?: string }[] {
  return vm.sites.flatMap((site) => {
    const written = site.value('clone');
    const name = stringIn(written === undefined ? site.instance?.stored.attributes.clone : written);
    if (!name) return [];
    const id = templateIdOf(name, site.instance, { ...vm, cluster: site.cluster });
    return [{ site, name, id, node: site.cluster.get(id ?? 0)?.node }];
  });
}

const clusterOf = ({ sites }: ResourceDraft): ClusterFacts => sites[0]?.cluster ?? new Map();

/** The templates that an input may name later: its default, those of `--template` and, failing all else, the cluster's. */
function otherTemplates(vm: ResourceDraft, selector: string, isAnyInUse: boolean): [string, number][] {
  const byDefault = stringIn(valueByDefault(vm.sites, selector));
  const cluster = clusterOf(vm);
  const inCluster = (): GuestFacts[] =>
    [...cluster.values()].filter(({ kind, entries }) => kind === 'vm' && entries.template === '1');
  const names = [
    byDefault,
    ...(isAnyInUse ? [] : [...vm.templates.keys(), ...inCluster().map(({ entries }) => entries.name)]),
  ];
  return names.flatMap((name) => {
    const id = name ? templateIdOf(name, undefined, { ...vm, cluster }) : undefined;
    return name && id !== undefined ? [[name, id]] : [];
  });
}

function followName(vm: ResourceDraft, ids: Map<string, Json | undefined>, input: string | undefined): void {
  const names = [...ids].map(([name, id]): [string, string] => [literalText(id), constantRead(literalText(name))]);
  const [only] = names;
  const read = only && names.length === 1 ? only[1] : `${objectText(names)}[@.clone[0].vm_id]`;
  vm.renames.set('clone', {
    ...(only ? { read } : { refusal: 'Refer to clone[0].vm_id instead.' }),
    input,
    ignore: '@.clone',
  });
}

/** Without `clone`, bpg reads all that the template gave, and its first apply removes that. */
export const vmClone: Step = {
  id: 'telmate-to-bpg/clone',
  converts: ['clone', 'clone_id', 'full_clone', 'linked_vmid'],
  check(instance, report, migrationContext) {
    const name = stringIn(instance.stored.attributes.clone);
    if (name && !migrationContext.declared && templateIdOf(name, instance, migrationContext) === undefined)
      report.warn({
        ...unknownTemplate(name),
        message: `The state has no clone block: the id of "${name}" is not known.`,
      });
  },
  migrate(vm) {
    const { block } = vm;
    const [selector, byId] = [templateSelectorOf(vm), attributeOf(block, 'clone_id')?.text];
    const found = templatesOf(vm);
    for (const { name } of found.filter(({ id }) => id === undefined))
      vm.refuse({ at: attributeOf(block, 'clone'), ...unknownTemplate(name) });
    const name = attributeOf(block, 'clone');
    const isFixed = name?.expression.kind === 'literal';
    const usesName = name !== undefined && (found.length > 0 || (byId === undefined && !isFixed));
    const input = isFixed ? undefined : inputOf(vm, 'clone');
    if (!usesName) removeAll(block, byId ? ['clone'] : ['full_clone']);
    moveSettings(vm, { clone_id: 'clone.vm_id', clone: 'clone.vm_id', full_clone: 'clone.full' });
    const ids = new Map<string, Json | undefined>([
      ...found.map((each) => [each.name, each.id] as const),
      ...(usesName && !isFixed ? otherTemplates(vm, selector ?? 'null', found.length > 0) : []).filter(
        ([other]) => !found.some((each) => each.name === other),
      ),
    ]);
    followName(vm, ids, input);
    const [clone] = blocksOf(block, 'clone');
    if (!clone) return;

    const content = contentOf(clone);
    const valueOf = (key: 'id' | 'node', column: string): string | undefined => {
      const byName = new Map<string, Json | undefined>(
        key === 'id'
          ? ids
          : [...ids].map(([each, id]) => [
              each,
              found.find((it) => it.name === each)?.node ?? clusterOf(vm).get(Number(id))?.node,
            ]),
      );
      const isByName = found.every((each) => byName.get(each.name) === each[key]);
      if (!isFixed && isByName) return templateLookup(vm, selector ?? '', column, byName);
      return expressionFor(
        vm,
        found.map(({ site, [key]: value = null }) => ({ site, value })),
        { name: column },
      );
    };
    if (usesName) {
      const written = name.expression;
      const id = setAttribute(content, 'vm_id', valueOf('id', 'vm_id') ?? 'null');
      if (written.kind === 'literal' && written.value) annotate(id, String(written.value));
      const node =
        found.some(({ site, node }) => node && node !== site.instance?.guest?.node) && valueOf('node', 'node_name');
      if (node) insert(content, new DraftAttribute('node_name', node), id);
      // Guests that are no clones must not wait for a template that nobody has.
      if (ids.size === 0) {
        vm[guestSites(vm).length > 0 ? 'warn' : 'refuse']({
          at: clone,
          message: 'bpg takes a template by its id, and nothing tells which templates this block is given.',
          help: 'Pass --template NAME=ID for each (`qm list` shows them), or --from-api.',
        });
      }
    }
    keepWhileSet(vm, block, clone, [(usesName ? selector : byId) ?? 'null']);
  },
};

/** Telmate's default is a linked clone, and bpg's a full one. */
export const containerClone: Step = {
  id: 'telmate-to-bpg/clone',
  converts: ['clone', 'clone_storage', 'full'],
  migrate(container) {
    const { block } = container;
    const source = attributeOf(block, 'clone')?.text;
    if (source === undefined) removeAll(block, ['clone_storage', 'full']);
    moveSettings(container, {
      clone: { to: 'clone.vm_id', read: (id) => `tostring(${id})` },
      clone_storage: 'clone.datastore_id',
      full: 'clone.full',
    });
    for (const clone of blocksOf(block, 'clone')) {
      if (!attributeOf(clone, 'full')) setAttribute(clone, 'full', 'false');
      keepWhileSet(container, block, clone, [source ?? 'null']);
    }
  },
};
