import { adopt } from '../api/index.ts';
import { adopting } from '../report/adopt-text.ts';
import { defineCommand } from './command.ts';
import { migrationOptions, runMigration, verifyOption } from './migrate.ts';
import { guestFactsOptions, repeatedString, singleString, variableOptions } from './options.ts';
import { progress } from './print.ts';

const { write, format } = migrationOptions;

export const adoptCommand = defineCommand({
  usage: 'adopt [vmids..]',
  summary: 'Write HCL and state for guests that Terraform does not manage',
  options: (parser) =>
    parser
      .positional('vmids', { type: 'string', array: true, describe: 'The ids of VMs and containers' })
      .options({
        all: { type: 'boolean', describe: 'Every guest that is no template and is not managed yet' },
        pool: { ...repeatedString, describe: 'Those in this pool' },
        node: { ...repeatedString, describe: 'Those on this node' },
        tag: { ...repeatedString, describe: 'Those with this tag' },
        dir: { ...singleString, default: '.', describe: 'The root module that gets them. It may be empty, or new' },
        to: { ...singleString, describe: 'The provider, where the folder locks none: bpg or telmate' },
        ...{ write, format, verify: verifyOption, ...guestFactsOptions, ...variableOptions },
      })
      .example('$0 adopt --all --to bpg --from-api', 'Preview and verify a root module for the whole cluster')
      .example('$0 adopt 104 105 --dir prod --from-api --write', 'Add two guests to a root module'),
  run: async (options) => runMigration(adopt, { ...options, onProgress: await progress(options.format) }, adopting),
});
