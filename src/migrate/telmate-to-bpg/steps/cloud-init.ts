import { attributeOf, blocksOf, contentOf, insert, take } from '../../../hcl/edit/body.ts';
import { DraftBlock } from '../../../hcl/edit/draft.ts';
import { DATA_FILES } from '../../../providers/bpg/device-fields.ts';
import { CLOUD_INIT_ATTRIBUTES, IPCONFIGS } from '../../../providers/telmate/device-fields.ts';
import type { Rename } from '../../engine/config/references/renames.ts';
import type { ResourceDraft } from '../../engine/resource-draft.ts';
import type { Step } from '../../engine/route.ts';
import { WORDS_TO_LIST } from '../../engine/values/lists.ts';
import { KEYS_TO_LIST } from '../conversions.ts';
import { keepWhileSet, textsIn } from '../guards.ts';
import { addRenames, blockAt, moveSettings, type Moves } from '../moves.ts';
import { optionAttributes, optionsIn } from '../option-strings.ts';

export const DNS: Moves = {
  nameserver: { to: 'initialization.dns.servers', convert: WORDS_TO_LIST, read: (servers) => `join(" ", ${servers})` },
  searchdomain: 'initialization.dns.domain',
};

export const KEYS = {
  to: 'initialization.user_account.keys',
  convert: KEYS_TO_LIST,
  read: (keys) => `"\${join("\\n", ${keys})}\\n"`,
} satisfies Moves[string];

const ACCOUNT: Moves = {
  ciuser: 'initialization.user_account.username',
  cipassword: 'initialization.user_account.password',
  sshkeys: KEYS,
};

export const FAMILIES = { ipv4: { address: 'ip', gateway: 'gw' }, ipv6: { address: 'ip6', gateway: 'gw6' } };

const textsOf = (block: DraftBlock, names: readonly string[]): string[] =>
  names.flatMap((name) => attributeOf(block, name)?.text ?? []);

/** Moves settings into a block of `initialization`, which is there only while one of them is set. */
export function moveIntoInitialization(resource: ResourceDraft, type: string, moves: Moves): void {
  const texts = textsOf(resource.block, Object.keys(moves));
  moveSettings(resource, moves);
  for (const parent of blocksOf(resource.block, 'initialization'))
    for (const block of blocksOf(parent, type)) keepWhileSet(resource, parent, block, texts);
}

/** bpg numbers these by position, so a NIC without an address below one that has gets an empty block. */
function moveAddresses(vm: ResourceDraft, initialization: DraftBlock): void {
  const written = IPCONFIGS.map((name) => attributeOf(vm.block, name));
  const keys = Object.values(FAMILIES).flatMap((names) => Object.values(names));
  const texts = written.map((attribute) => attribute?.text);
  const families = written.slice(0, written.findLastIndex(Boolean) + 1).map((attribute) => {
    const options = attribute && optionsIn(vm, attribute, keys);
    return Object.entries(FAMILIES)
      .map(([family, names]) => new DraftBlock(family, options ? optionAttributes(options, names) : []))
      .filter(({ items }) => items.length > 0);
  });
  const addressIn = (family: DraftBlock): string[] => textsIn(family).slice(0, 1);
  const addresses = families.map((blocks) => blocks.flatMap(addressIn));
  // A string that is not spelled out tells more plainly than its options whether it is set.
  const inputs = addresses.map((own, number) =>
    own.length > 0 && own.every((text) => text.startsWith('try(')) ? [texts[number] ?? ''] : own,
  );
  families.forEach((blocks, number) => {
    const [attribute, config] = [written[number], insert(initialization, new DraftBlock('ip_config'))];
    if (attribute)
      [config.above, config.opening] = [[...config.above, ...take(vm.block, attribute).above], attribute.after];
    keepWhileSet(vm, initialization, config, inputs.slice(number).flat());
    const content = contentOf(config);
    for (const family of blocks) {
      insert(content, family);
      // A lone address is set wherever the block around it is.
      if (addresses.slice(number).flat().length > 1) keepWhileSet(vm, content, family, addressIn(family));
    }
  });
}

function moveSnippets(vm: ResourceDraft, initialization: DraftBlock): void {
  const written = attributeOf(vm.block, 'cicustom');
  if (!written) return;
  const files = optionAttributes(optionsIn(vm, written, Object.values(DATA_FILES)), DATA_FILES);
  Object.assign(files[0] ?? {}, { above: take(vm.block, written).above, after: written.after });
  for (const file of files) insert(initialization, file);
}

function addressesRename(number: number): Rename {
  const config = `@.initialization[0].ip_config[${number}]`;
  const options = Object.entries(FAMILIES).flatMap(([family, names]) =>
    Object.entries(names).map(([name, key]) => `try("${key}=\${coalesce(${config}.${family}[0].${name})}", "")`),
  );
  return { read: `join(",", compact([${options.join(', ')}]))`, ignore: config };
}

export const cloudInit: Step = {
  id: 'telmate-to-bpg/cloud-init',
  converts: CLOUD_INIT_ATTRIBUTES,
  migrate(vm) {
    const { block } = vm;
    const first = block.items.find((item) => item.kind === 'attribute' && CLOUD_INIT_ATTRIBUTES.includes(item.name));
    const initialization = first && blockAt(block, ['initialization'], first);
    if (initialization) moveSnippets(vm, initialization);
    moveIntoInitialization(vm, 'dns', DNS);
    if (initialization) moveAddresses(vm, initialization);
    moveIntoInitialization(vm, 'user_account', ACCOUNT);
    addRenames(vm, {
      ...Object.fromEntries(IPCONFIGS.map((name, number) => [name, addressesRename(number)])),
      cicustom: {
        refusal: 'Refer to initialization[0].user_data_file_id and its like.',
        ignore: '@.initialization[0].user_data_file_id',
      },
      cipassword: {
        refusal: 'bpg reads it back as asterisks. Refer to what you set it from.',
        ignore: '@.initialization[0].user_account[0].password',
      },
    });
  },
};
