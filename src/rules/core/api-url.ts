import { LOGIN_ARGUMENTS } from '../../providers/login.ts';
import { textIn } from '../../util/json.ts';
import type { CoreRule } from '../rule.ts';

const API_PORT = '8006';

export const apiUrl: CoreRule = {
  id: 'core/api-url',
  summary: 'The URL in the provider block is not that of the Proxmox VE API.',
  checkConfig({ provider, release }, report) {
    const name = LOGIN_ARGUMENTS[release.provider].url;
    const text = textIn(provider?.certain[name]);
    if (text === undefined) return;
    const isTelmate = release.provider === 'telmate';
    const claim = {
      inProvider: true,
      path: [name],
      help: `Write it as https://HOST:${API_PORT}/${isTelmate ? 'api2/json' : ''}`,
    } as const;
    const [, scheme, host = '', path = ''] = /^(https?):\/\/([^/]*)(.*)/is.exec(text) ?? [];
    const isDirect = host.endsWith(`:${API_PORT}`);
    if (!scheme) {
      report.hazard({ ...claim, message: `${name} does not start with https://, so no call reaches the API.` });
    } else if (scheme.toLowerCase() === 'http' && !isTelmate) {
      report.hazard({ ...claim, message: `The provider refuses an ${name} that is not https.` });
    } else if (isTelmate && !/\/api2\/json\/?$/.test(path)) {
      const message = `${name} does not end in /api2/json, and Telmate does not add that.`;
      if (isDirect) report.hazard({ ...claim, message: `${message} Every call fails with "501 no such file".` });
      else report.real({ ...claim, message: `${message} Every call fails, unless a proxy adds it.` });
    }
  },
};
