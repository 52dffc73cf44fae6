import { isJsonObject } from '../../util/json.ts';
import { isSecretName, type SecretSet } from '../../util/secrets.ts';
import { markedValue } from './sensitive-paths.ts';
import type { State } from './state.ts';

/** Adds the attributes and outputs that are marked sensitive, or named like a secret. */
export function addStateSecrets(secrets: SecretSet, { resources, outputs }: State): void {
  for (const { attributes, sensitivePaths } of resources.flatMap(({ instances }) => instances)) {
    secrets.addNamed(attributes);
    for (const path of sensitivePaths) secrets.addAll(markedValue(attributes, path));
  }
  for (const [name, output] of Object.entries(outputs)) {
    if (!isJsonObject(output)) continue;
    if (output.sensitive === true || isSecretName(name)) secrets.addComputed(output.value);
    else secrets.addNamed(output.value);
  }
}
