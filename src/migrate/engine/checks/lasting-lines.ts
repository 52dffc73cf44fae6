// Some functions give a new value in every plan. No HCL that keeps them has an empty plan, before or after a migration.
import { formatAddress, type ResourceAddress } from '../../../hcl/address.ts';
import { comesFrom, type Source } from '../../../hcl/comes-from.ts';
import type { Configuration } from '../../../hcl/configuration.ts';
import { locate } from '../../../hcl/locate.ts';
import type { Scope } from '../../../hcl/scope.ts';
import { ignoredPaths } from '../../../hcl/settings.ts';
import type { Block, Item, SourceFile } from '../../../hcl/syntax.ts';
import { attributeOf, itemsWithin, nameOf } from '../../../hcl/walk.ts';
import type { Workspace } from '../instances.ts';
import { warningOf, type Remark } from '../report.ts';
import type { Request } from '../survey.ts';

const LASTING_RULE = 'core/always-changes';

const FUNCTIONS = ['timestamp', 'plantimestamp', 'uuid', 'bcrypt'];
/** No plan shows these. */
const UNPLANNED = /^(count|for_each|provider|depends_on|lifecycle|provisioner|connection)$/;

/** An argument or block at the top of a resource, or a root output, that differs in every plan. */
export interface LastingLine {
  /** As the next plan spells it. An output's is `output.NAME`. */
  address: string;
  name: string;
  note: Remark;
}

const isIgnored = (resource: Block, name: unknown): boolean =>
  ignoredPaths(resource).some(({ path }) => (path[0] ?? name) === name);

/** Without the files' text as a first test, every argument of every instance would be traced. */
function sourcesIn({ modules }: Configuration): Map<string, Source> {
  const files = modules.flatMap((module) => module.files);
  const used = FUNCTIONS.filter((name) => files.some(({ text }) => new RegExp(`\\b${name}\\s*\\(`).test(text)));
  return new Map(
    used.map((name) => [
      name,
      {
        isCall: (called) => called === name || undefined,
        isDeclaration: () => false,
        passesResources: true,
        isKept: isIgnored,
      },
    ]),
  );
}

function typeAfter({ routes, only }: Request, address: ResourceAddress): string {
  const way = routes.map(({ resources }) => resources.get(address.type)).find(Boolean);
  return way && !only?.stays(address) ? way.targetType : address.type;
}

export const lastingLines = (request: Request, workspace: Workspace): LastingLine[] =>
  lastingLinesIn(workspace, (address) => typeAfter(request, address));

/** `typeOf` gives the type that a resource has after the migration. */
export function lastingLinesIn(
  { configuration, state }: Workspace,
  typeOf: (address: ResourceAddress) => string,
): LastingLine[] {
  const sources = configuration && state ? sourcesIn(configuration) : new Map<string, Source>();
  if (!configuration || sources.size === 0) return [];

  function noteOn(item: Item, file: SourceFile, scope: Scope, address: string, help: string): Remark[] {
    const attributes = itemsWithin({ items: [item] }).filter((inner) => inner.kind === 'attribute');
    const causes = attributes.flatMap((attribute) =>
      [...sources]
        .filter(([, source]) => comesFrom(source, attribute.expression, scope))
        .map(([call]) => ({ attribute, call })),
    );
    return causes.slice(0, 1).map(({ attribute, call }) => {
      const message = `${attribute.name} takes its value from ${call}(), which is new each time. It stays in every plan, as it did before.`;
      return warningOf(
        LASTING_RULE,
        { message, help, path: nameOf(item) },
        { address, location: locate(file, attribute.start) },
      );
    });
  }

  const resources = configuration.instances().filter(({ mode }) => mode === 'managed');
  const inResources = resources.flatMap(({ block, file, scope, address }) =>
    block.items
      .filter((item) => !UNPLANNED.test(nameOf(item)) && !isIgnored(block, nameOf(item)))
      .flatMap((item) => {
        const help = 'To end that, give it a fixed value, such as that of a time_static, or add it to ignore_changes.';
        const after = formatAddress({ ...address, type: typeOf(address) });
        const notes = noteOn(item, file, scope, formatAddress(address), help);
        return notes.map((note) => ({ address: after, name: nameOf(item), note }));
      }),
  );
  const inOutputs = [...configuration.root.outputs].flatMap(([name, { file, block }]) => {
    const [value, address] = [attributeOf(block, 'value'), `output.${name}`];
    const notes = value ? noteOn(value, file, configuration.scope, address, 'To end that, give it a fixed value.') : [];
    return notes.map((note) => ({ address, name: 'value', note }));
  });
  return [...inResources, ...inOutputs];
}
