import type { ProviderName } from './releases.ts';

/** The arguments of each provider's block that say where and as whom it logs in. A token wins over a password. */
export const LOGIN_ARGUMENTS: Record<ProviderName, { url: string; user: string; password: string; token: string }> = {
  telmate: { url: 'pm_api_url', user: 'pm_user', password: 'pm_password', token: 'pm_api_token_secret' },
  bpg: { url: 'endpoint', user: 'username', password: 'password', token: 'api_token' },
};
