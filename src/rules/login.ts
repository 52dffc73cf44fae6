import { LOGIN_ARGUMENTS } from '../providers/login.ts';
import { textIn } from '../util/json.ts';
import type { ConfiguredResource } from './config-contract.ts';

/** A block that has both leaves the choice to whoever sets its variables, unless the token is known. */
export function logsInWithToken({ provider, release }: ConfiguredResource): boolean {
  const { token, password } = LOGIN_ARGUMENTS[release.provider];
  if (!provider?.sets(token)) return false;
  return !provider.has(password) || textIn(provider.certain[token]) !== undefined;
}

/** A token in the environment would not be root either. */
export function logsInAsOtherUser({ provider, release }: ConfiguredResource): boolean {
  const user = textIn(provider?.certain[LOGIN_ARGUMENTS[release.provider].user]);
  return user !== undefined && user.includes('@') && user !== 'root@pam';
}
