import { attributeOf, blocksOf } from '../../../hcl/edit/body.ts';
import { has } from '../../../providers/telmate/releases.ts';
import { MASKED_PASSWORD } from '../../../providers/codecs.ts';
import { objectsIn } from '../../../util/json.ts';
import { missingFacts } from '../../engine/checks/missing-facts.ts';
import { setInProxmox } from '../../engine/node-commands.ts';
import { hasRunningAgent } from '../../engine/power.ts';
import type { ResourceDraft } from '../../engine/resource-draft.ts';
import type { Instance, Step } from '../../engine/route.ts';
import { guestSites } from '../../engine/site.ts';

/** Until 3.0.1-rc4 the state lacks cloud-init and CD drives and serial ports. Later, the `disk` list hides drives. */
function hidesDevices({ source, stored }: Instance, vm: ResourceDraft): boolean {
  return (
    !has(source, 'hasDiskList') ||
    !has(vm.source, 'hasDiskList') ||
    (objectsIn(stored.attributes.disk).length > 0 && source.version !== vm.target.version)
  );
}

function listWhatTheTemplateTells(vm: ResourceDraft): void {
  const { block } = vm;
  const omitted = ['scsihw', 'qemu_os', 'ciuser', 'nameserver', 'searchdomain', 'tags', 'balloon'].filter(
    (name) => !attributeOf(block, name),
  );
  const devices = [
    'the cloud-init drive and its slot',
    'CD drives',
    'further disks',
    "each disk's format",
    ...['network', 'serial'].filter((type) => blocksOf(block, type).length === 0).map((type) => `${type} devices`),
  ];
  vm.warn({
    message: `Only the syntax was converted. A clone may have these from its template, and 3.x deletes or resets what is not declared: ${[...devices, ...omitted].join(', ')}.`,
    help: 'Declare what `qm config` shows for the template. With state and --guest-configs, tfpx does that itself.',
  });
}

/** What an update would lose although the plan is empty. */
export const hiddenSettings: Step = {
  id: 'telmate/hidden-settings',
  migrate(vm) {
    const sites = guestSites(vm);
    if (sites.length === 0 && !has(vm.source, 'hasDiskList') && attributeOf(vm.block, 'clone'))
      listWhatTheTemplateTells(vm);
    for (const site of sites) {
      const { instance } = site;
      if (!instance.facts && hidesDevices(instance, vm)) {
        vm.refuse({
          instance,
          ...missingFacts(
            instance,
            'The state does not list all of its drives and ports, and 3.x deletes those that are not declared.',
          ),
        });
      }
      const { cipassword: password, default_ipv4_address: address } = vm.readBack(site);
      if (address === '' && instance.stored.attributes.default_ipv4_address && hasRunningAgent(instance)) {
        vm.warn({
          instance,
          message:
            'default_ipv4_address and ssh_host become empty: with a cloud-init drive, 3.x asks the agent only for an address from DHCP.',
          help: 'If anything reads them, set ipconfig0 = "ip=dhcp" after the migration.',
        });
      }
      if (
        instance.facts?.entries.cipassword &&
        vm.source.version !== vm.target.version &&
        (!password || password === MASKED_PASSWORD)
      ) {
        const isEmpty = has(instance.source, 'setsEmptyPassword');
        const which = isEmpty
          ? `the empty cloud-init password that ${instance.source.version} sets, unless somebody has set another since`
          : 'a cloud-init password that neither the state nor the HCL holds';
        vm.refuse({
          instance,
          path: 'cipassword',
          message: `The guest has ${which}. The first update would delete it, with an empty plan.`,
          ...setInProxmox(
            instance,
            vm.target,
            { cipassword: null },
            ', or set cipassword (with --var if it comes from a variable)',
          ),
        });
      }
    }
    if (
      has(vm.source, 'adoptsByName') &&
      !has(vm.target, 'adoptsByName') &&
      sites.some((site) => site.value('force_create') === true)
    ) {
      const message =
        'force_create = true used to allow a second VM of the same name. Now it makes a create take over the VM that has the same vmid.';
      vm.warn({ at: attributeOf(vm.block, 'force_create'), message, help: 'Delete it unless you want that.' });
    }
  },
};
