import { LOGIN_ARGUMENTS } from '../../providers/login.ts';
import type { ProviderName } from '../../providers/releases.ts';
import { textIn } from '../../util/json.ts';
import type { CoreRule } from '../rule.ts';

interface Form {
  name: string;
  /** An argument that makes the provider pass over this one. */
  unless?: string;
  isValid: (text: string) => boolean;
  wanted: string;
}

const USER = { isValid: (text: string) => text.includes('@'), wanted: 'USER@REALM, such as root@pam' };

const FORMS: Record<ProviderName, Form[]> = {
  telmate: [
    { name: 'pm_user', unless: 'pm_api_token_id', ...USER },
    {
      name: 'pm_api_token_id',
      isValid: (text) => /^[^!=]+@[^\s@!=]+![^\s!=]+$/.test(text),
      wanted: 'USER@REALM!NAME, with the UUID in an argument of its own',
    },
  ],
  bpg: [
    { name: 'username', unless: 'api_token', ...USER },
    {
      name: 'api_token',
      isValid: (text) => /^\S{1,200}@\S{1,200}!\S{1,200}=[a-z\d-]+$/i.test(text),
      wanted: 'USER@REALM!NAME and the UUID, joined by an equals sign',
    },
  ],
};

export const loginMalformed: CoreRule = {
  id: 'core/login-malformed',
  summary: 'The user or the API token in the provider block has a form that cannot log in.',
  checkConfig({ provider, release }, report) {
    for (const { name, unless, isValid, wanted } of FORMS[release.provider]) {
      const text = textIn(provider?.certain[name]);
      if (!provider || text === undefined || isValid(text) || (unless && provider.has(unless))) continue;
      // Without a password beside it, a token from the environment may be the real login.
      if (unless && !provider.sets(LOGIN_ARGUMENTS[release.provider].password)) continue;
      report.hazard({
        inProvider: true,
        path: [name],
        message: `The value of ${name} has the wrong form, so the login fails.`,
        help: `Write it as ${wanted}.`,
      });
    }
  },
};
