import { BPG_CONTAINER, BPG_VM } from '../../providers/bpg/values.ts';
import { CONTAINER_TYPE, DISK_TYPE, VM_TYPE } from '../../providers/telmate/device-fields.ts';
import { valueAt } from '../../util/attribute-path.ts';
import { objectsIn } from '../../util/json.ts';
import { containerFields, poolFields, vmFields } from '../bpg/fields.ts';
import { storedByBpg } from '../bpg/route.ts';
import { matchStep } from '../bpg/steps/match.ts';
import { newGuests } from '../bpg/steps/new-guests.ts';
import { translatePath } from '../engine/config/references/ignore-changes.ts';
import { renamesOf } from '../engine/config/references/renames.ts';
import { powerStep } from '../engine/power.ts';
import type { ResourceRoute, Route, Step } from '../engine/route.ts';
import { disksToBpg } from '../telmate/container-disks/fold.ts';
import { telmateVersionsOf } from '../telmate/route.ts';
import { flatDevices } from '../telmate/steps/flat-devices.ts';
import { placeholders } from '../telmate/steps/placeholders.ts';
import { moveSettings, renamesFor } from './moves.ts';
import { containerOrigin, vmOrigin } from './prior.ts';
import { ENVIRONMENT, migrateProvider } from './provider.ts';
import { absentBlocks } from './steps/absent-blocks.ts';
import { addresses } from './steps/addresses.ts';
import { containerClone, vmClone } from './steps/clone.ts';
import { cloudInit } from './steps/cloud-init.ts';
import { containerNics } from './steps/container-nics.ts';
import { containerVolumes } from './steps/container-volumes.ts';
import { containerAccount, containerSettings } from './steps/container.ts';
import { containerDefaults, vmDefaults } from './steps/defaults.ts';
import { devices, nics } from './steps/devices.ts';
import { drives } from './steps/drives.ts';
import { declaredHighAvailability, highAvailability } from './steps/high-availability.ts';
import { layout } from './steps/layout.ts';
import { pendingReplacement } from './steps/pending-replacement.ts';
import { containerReplacingEdits, vmReplacingEdits } from './steps/replacing-edits.ts';
import { connections, RETIRED_ON_CONTAINER, RETIRED_ON_VM, retiredSettings } from './steps/retired-settings.ts';
import { vmSettings } from './steps/settings.ts';
import { startup } from './steps/startup.ts';
import { workarounds } from './steps/workarounds.ts';

const [PASSWORD, KEYS] = ['initialization.user_account.password', 'initialization.user_account.keys'];
/** For a state that is migrated without its HCL. */
const SECRETS = renamesOf(
  renamesFor({ cipassword: PASSWORD, password: PASSWORD, sshkeys: KEYS, ssh_public_keys: KEYS }),
);

/** A mark moves only to an attribute. Where a value was taken apart, the HCL tells which parts are sensitive. */
const movePath: ResourceRoute['movePath'] = (path, _, attributes, renames) => {
  const moved = translatePath(path, renames?.size ? renames : SECRETS);
  const value = moved && valueAt(attributes, moved);
  return typeof moved?.at(-1) === 'string' && objectsIn(value).length === 0 ? moved : undefined;
};

const power = powerStep('telmate-to-bpg/power', ['started']);

const vm: ResourceRoute = {
  targetType: BPG_VM,
  stepsIfMoved: [declaredHighAvailability],
  steps: [
    pendingReplacement(['clone']),
    highAvailability('vm'),
    connections,
    workarounds,
    retiredSettings(RETIRED_ON_VM),
    placeholders,
    flatDevices,
    vmClone,
    vmSettings,
    power,
    startup,
    cloudInit,
    drives,
    nics,
    devices,
    addresses,
    vmDefaults,
    layout,
    matchStep(vmFields),
    newGuests,
    absentBlocks,
    vmReplacingEdits,
  ],
  readBack: (instance, context) => storedByBpg(instance, context, vmOrigin(instance, context)),
  movePath,
};

const container: ResourceRoute = {
  targetType: BPG_CONTAINER,
  stepsIfMoved: [declaredHighAvailability],
  steps: [
    pendingReplacement(['clone', 'ostemplate', 'password', 'ssh_public_keys']),
    highAvailability('container'),
    retiredSettings(RETIRED_ON_CONTAINER),
    placeholders,
    containerClone,
    containerSettings,
    power,
    startup,
    containerNics,
    containerAccount,
    containerVolumes,
    containerDefaults,
    layout,
    matchStep(containerFields),
    newGuests,
    absentBlocks,
    containerReplacingEdits,
  ],
  readBack: (instance, context) => storedByBpg(instance, context, containerOrigin(instance, context)),
  movePath,
};

const poolSettings: Step = {
  id: 'telmate-to-bpg/settings',
  converts: ['poolid'],
  migrate(resource) {
    moveSettings(resource, { poolid: 'pool_id' });
    resource.renames.set('id', { read: '"pools/${@.pool_id}"', ignore: null });
  },
};

const pool: ResourceRoute = {
  targetType: 'proxmox_virtual_environment_pool',
  steps: [retiredSettings({}), poolSettings, matchStep(poolFields)],
  readBack: ({ stored: { attributes: old } }) => ({
    id: old.poolid,
    pool_id: old.poolid,
    comment: old.comment ?? '',
    members: [],
  }),
  movePath,
};

const FORGET = 'Run `terraform state rm` for it and delete its block';

const WAYS_OUT: Record<string, string> = {
  proxmox_cloud_init_disk: `${FORGET}, and put its id in place of each reference: the image stays. For new guests, use snippets and initialization.user_data_file_id.`,
  proxmox_storage_iso: `${FORGET}: the image stays. Afterwards declare it as a proxmox_download_file with overwrite_unmanaged = true.`,
  proxmox_lxc_guest: `${FORGET}: the container stays. Afterwards import it as a ${BPG_CONTAINER}.`,
};

export const telmateToBpgRoute: Route = {
  from: 'telmate',
  resources: new Map([
    [VM_TYPE, vm],
    [CONTAINER_TYPE, container],
    ['proxmox_pool', pool],
  ]),
  versionsOf: telmateVersionsOf,
  parts: disksToBpg,
  wayOutFor: (type) =>
    type === DISK_TYPE ? undefined : (WAYS_OUT[type] ?? 'Put its values in a local, and delete its block.'),
  migrateProvider,
  notes: [ENVIRONMENT],
};
