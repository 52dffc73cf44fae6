import { restore } from '../api/index.ts';
import { printable } from '../report/printable.ts';
import { shellWord } from '../util/shell.ts';
import { defineCommand } from './command.ts';
import { folders } from './options.ts';
import { print } from './print.ts';

function listed(names: readonly string[]): string {
  return names.map((name) => `  ${printable(name)}\n`).join('');
}

export const restoreCommand = defineCommand({
  usage: 'restore [dirs..]',
  summary: 'Undo the last write, unless something was applied or edited since',
  options: (parser) =>
    parser
      .positional('dirs', {
        ...folders,
        describe: 'A root, state file or stack export that was written, or a folder above them',
      })
      .example('$0 restore', 'Put back the state and HCL of this folder'),
  async run({ dirs }) {
    const result = await restore({ dirs });
    if (result.outcome === 'shared') {
      const { describeReader } = await import('../migrate/engine/checks/shared-files.ts');
      const { SEARCH_DIR } = await import('../terraform/readers/search-area.ts');
      const anyway = `${SEARCH_DIR}=${shellWord(result.dir)} tfpx restore ${shellWord(result.dir)}`;
      print(`Nothing was restored, because others read the files that would go back:\n`);
      print(`${listed(result.readers.map(describeReader))}\n`);
      print(`Their state may fit only the new files. Point their \`source\` or link at a copy, and restore again.\n`);
      print(`If they were never migrated, and need the old files too:\n${listed([anyway])}`);
      return 1;
    }
    if (result.outcome === 'refused') {
      print(`Nothing was restored, because these changed after the write:\n${listed(result.names)}\n`);
      print(`Restoring would lose that work. The old content is in ${printable(result.backups)}, as *.before.\n`);
      return 1;
    }
    if (result.outcome === 'recovered') print(`Undid the unfinished write of ${result.time}.\n`);
    else {
      print(`Undid the write of ${result.time}.\n${listed(result.names)}`);
      if (result.needsInit) print(`Next: run init in each root, in case the write changed a provider or a module.\n`);
    }
    return 0;
  },
});
