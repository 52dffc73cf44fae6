import { valueAt } from '../../util/attribute-path.ts';
import type { Json } from '../../util/json.ts';
import { isSecretName, SecretSet } from '../../util/secrets.ts';
import type { State } from './state.ts';

export function addSecrets(secrets: SecretSet, value: Json | undefined, isSecret: boolean): void {
  if (typeof value === 'string' && isSecret) secrets.add(value);
  if (typeof value !== 'object' || value === null) return;
  for (const [name, inner] of Object.entries(value)) addSecrets(secrets, inner, isSecret || isSecretName(name));
}

/** The values in states that are marked sensitive, or named like a secret. */
export function secretsInStates(states: readonly State[], secrets: SecretSet = new SecretSet()): SecretSet {
  for (const { attributes, sensitivePaths } of states
    .flatMap(({ resources }) => resources)
    .flatMap(({ instances }) => instances)) {
    addSecrets(secrets, attributes, false);
    for (const path of sensitivePaths) addSecrets(secrets, valueAt(attributes, path), true);
  }
  return secrets;
}
