import { BPG_VM } from '../../providers/bpg/values.ts';
import { dottedPath, formatPath } from '../../util/attribute-path.ts';
import type { CoreRule } from '../rule.ts';

/** Of the arguments that replace a guest, those that are given a time, a random id or a hash. */
const REPLACES = { vm: /^force_recreate_on_change_of$/, container: /(^|\.)password$/ };

const STEADY: Record<string, string> = {
  bcrypt: 'the bcrypt_hash of a random_password resource, or a hash that you made once',
  uuid: 'a random_uuid resource',
};

export const changesEveryRun: CoreRule = {
  id: 'core/changes-every-run',
  summary: 'An argument comes from timestamp(), uuid() or bcrypt(), so it differs in every plan.',
  checkConfig(resource, report) {
    const { type, guestKind } = resource;
    for (const { path, call } of resource.volatileArguments()) {
      const name = dottedPath(path);
      // bpg plans no new password once state holds the asterisks that Proxmox VE shows for one.
      if (resource.isIgnored(...path) || (type === BPG_VM && name.endsWith('.password'))) continue;
      const replaces = guestKind !== undefined && REPLACES[guestKind].test(name);
      const effect = replaces
        ? 'Every apply replaces the guest.'
        : name.startsWith('source_raw.')
          ? 'Every apply replaces the file, and each VM that refers to its id.'
          : 'The plan is never empty.';
      report[replaces ? 'hazard' : 'noise']({
        path,
        message: `${formatPath(path)} comes from ${call}(), which gives another value in every run. ${effect}`,
        help: `Use ${STEADY[call] ?? 'a time_static resource'}, or add ${formatPath(path)} to ignore_changes.`,
      });
    }
  },
};
