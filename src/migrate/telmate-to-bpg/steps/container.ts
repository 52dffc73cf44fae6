import { attributeOf, blocksOf, setAttribute } from '../../../hcl/edit/body.ts';
import { CONTAINER_TYPE } from '../../../providers/telmate/device-fields.ts';
import type { Step } from '../../engine/route.ts';
import { stringToList } from '../../engine/values/lists.ts';
import { ZERO_TO_NULL } from '../conversions.ts';
import { keepWhileSet } from '../guards.ts';
import { addRenames, gone, type Moves, moveSettings, removeAll, withLaterNames } from '../moves.ts';
import { DNS, KEYS, moveIntoInitialization } from './cloud-init.ts';
import { convertBlocks } from './devices.ts';
import { COMMON_SETTINGS } from './settings.ts';

const SETTINGS = withLaterNames(
  CONTAINER_TYPE,
  {
    ...COMMON_SETTINGS,
    onboot: 'start_on_boot',
    start: 'started',
    hookscript: 'hook_script_file_id',
    ostemplate: 'operating_system.template_file_id',
    ostype: 'operating_system.type',
    cores: { to: 'cpu.cores', convert: ZERO_TO_NULL },
    cpulimit: 'cpu.limit',
    cpuunits: { to: 'cpu.units', convert: ZERO_TO_NULL },
    arch: 'cpu.architecture',
    memory: 'memory.dedicated',
    swap: 'memory.swap',
    console: 'console.enabled',
    cmode: 'console.type',
    tty: 'console.tty_count',
  },
  ['description', 'protection', 'template', 'unprivileged'],
);

const OLD_CPU_UNITS = '1024';
const HOSTNAME: Moves = { hostname: 'initialization.hostname' };
const ACCOUNT: Moves = { password: 'initialization.user_account.password', ssh_public_keys: KEYS };

export const containerSettings: Step = {
  id: 'telmate-to-bpg/settings',
  converts: [...Object.keys({ ...SETTINGS, ...HOSTNAME, ...DNS }), 'current_node', 'unused'],
  migrate(container) {
    const { block } = container;
    // bpg cannot name the OS type without a template, and a clone has none.
    const template = attributeOf(block, 'ostemplate')?.text ?? 'null';
    if (template === 'null') removeAll(block, ['ostype']);
    // Telmate's default is not PVE's, and bpg has none.
    const units = container.sites.map(({ instance }) =>
      instance ? instance.guest?.settings.get('cpuunits') : OLD_CPU_UNITS,
    );
    if (!attributeOf(block, 'cpuunits') && units.every((each) => each === OLD_CPU_UNITS))
      setAttribute(block, 'cpuunits', OLD_CPU_UNITS, attributeOf(block, 'ostemplate'));
    moveSettings(container, SETTINGS);
    moveSettings(container, HOSTNAME);
    moveIntoInitialization(container, 'dns', DNS);
    for (const system of blocksOf(block, 'operating_system')) keepWhileSet(container, block, system, [template]);
    const mount = stringToList(/;/, (types) => [`compact(split(";", ${types}))`]);
    convertBlocks(container, 'features', 'features', {
      mount: { to: 'mount', convert: mount, read: (types) => `join(";", ${types})` },
    });
    addRenames(container, {
      id: { read: '"${@.node_name}/lxc/${@.vm_id}"', ignore: null },
      current_node: { read: '@.node_name', ignore: null },
      ...gone(['unused']),
    });
  },
};

export const containerAccount: Step = {
  id: 'telmate-to-bpg/account',
  converts: Object.keys(ACCOUNT),
  migrate: (container) => moveIntoInitialization(container, 'user_account', ACCOUNT),
};
