// What `lint-config --fix` cannot edit in a resource block, because the value comes from an input.
import { isDeepStrictEqual } from 'node:util';
import type { Configuration } from '../../hcl/configuration.ts';
import { attributeOf } from '../../hcl/edit/body.ts';
import type { InputFix } from '../../lint/config/fixes.ts';
import { newestRelease } from '../../providers/releases.ts';
import type { AttributePath } from '../../util/attribute-path.ts';
import { groupBy } from '../../util/group.ts';
import { changedFiles, type FileChange } from '../engine/config/edit-config.ts';
import { Drafts, editResource } from '../engine/config/hcl-drafts.ts';
import type { Want } from '../engine/inputs/change.ts';
import type { Site } from '../engine/site.ts';
import { schemaOf } from './refresh.ts';
import { FIX_ROUTES } from './route.ts';

function wantAt(site: Site | undefined, [name, index, ...rest]: AttributePath, value: Want['value']): Want[] {
  if (!site || typeof name !== 'string') return [];
  if (typeof index === 'number') return wantAt(site.children(name)?.[index], rest, value);
  const attribute = attributeOf(site.body, name);
  return attribute ? [{ site, attribute, value, isMet: () => isDeepStrictEqual(site.value(name), value) }] : [];
}

/** Writes each value where it comes from, if that changes no other argument in any of the `configurations`. */
export function fixAtSource(configurations: readonly Configuration[], fixes: readonly InputFix[]): FileChange[] {
  const drafts = new Drafts(configurations);
  const workspace = { root: '.', name: 'default', cluster: new Map() };
  for (const own of groupBy(fixes, ({ instance: { file, block } }) => `${file.path} ${block.start}`).values()) {
    const [{ instance: resource }] = own as [InputFix];
    const route = FIX_ROUTES.find(({ resources }) => resources.has(resource.type));
    const way = route?.resources.get(resource.type);
    if (!route || !way) continue;
    const target = newestRelease(route.from);
    const instances = [...new Set(own.map(({ instance }) => instance))];
    const declared = {
      ...{ resource, way, schema: schemaOf(target, resource.type), source: target, moduleDirs: new Set<string>() },
      scopes: instances.map(({ scope }) => ({ scope, workspace })),
    };
    const { sites, inputs } = editResource(declared, [], drafts, { target, templates: new Map() }).draft;
    const wants = own.flatMap(({ instance, path, to }) => wantAt(sites[instances.indexOf(instance)], path, to));
    for (const alike of groupBy(wants, ({ attribute }) => attribute).values()) inputs.change(alike, wants);
  }
  return changedFiles(
    configurations.flatMap(({ modules }) => modules),
    drafts,
  );
}
