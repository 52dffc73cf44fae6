// Terragrunt is given only the settings that decide these folders, so it runs no hook and reads no dependency.
import { createHash } from 'node:crypto';
import { join, relative, resolve } from 'node:path';
import { withScratch } from '../../files/scratch.ts';
import { quote } from '../../hcl/edit/source-text.ts';
import { objectIn, jsonIn, textIn } from '../../util/json.ts';
import { runTerragrunt, terragruntFailure } from './command.ts';
import { besideUnit, type Rendered } from './render.ts';

const cacheOf = (dir: string, { settings }: Rendered): string =>
  resolve(dir, process.env.TG_DOWNLOAD_DIR || textIn(settings.download_dir) || '.terragrunt-cache');

/** Has the source fetched to `downloads`, and returns the way from there to its root module. */
function fetchSource(dir: string, settings: string[], downloads?: string): Promise<string> {
  return withScratch(async (scratch) => {
    const [config, to] = [join(scratch.path, 'terragrunt.hcl'), downloads ?? join(scratch.path, 'cache')];
    scratch.write(config, `terraform {\n${settings.join('\n')}\n}\n`);
    const result = await runTerragrunt(dir, ['info', 'print', '--config', config, '--download-dir', to]);
    const found = textIn(objectIn(jsonIn(result.stdout.toString())).working_dir);
    if (!result.ok || !found) throw terragruntFailure(`get the source of ${dir}`, result);
    return relative(to, found);
  });
}

/** Where Terragrunt runs a unit whose source is local. That folder need not exist yet. */
export async function workingDirOf(dir: string, rendered: Rendered): Promise<string> {
  const source = textIn(rendered.terraform.source);
  const way = await fetchSource(dir, source ? [`source = ${quote(source)}`] : []);
  return besideUnit(dir, resolve(cacheOf(dir, rendered), way));
}

/** A remote source as it is published, apart from the working folder, where the unit's files are mixed in. */
export async function download(
  dir: string,
  rendered: Rendered,
  source: string,
): Promise<{ moduleDir: string; workingDir: string }> {
  const cache = cacheOf(dir, rendered);
  const downloads = join(cache, 'tfpx', createHash('sha256').update(source).digest('hex').slice(0, 12));
  const way = await fetchSource(dir, [`source = ${quote(source)}`, 'exclude_from_copy = ["*", "**/*"]'], downloads);
  return { moduleDir: besideUnit(dir, resolve(downloads, way)), workingDir: besideUnit(dir, resolve(cache, way)) };
}
