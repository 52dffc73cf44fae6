import { attributeOf, attributesOf, renameAttribute, take } from '../../hcl/edit/body.ts';
import type { DraftBlock } from '../../hcl/edit/draft.ts';
import { literalText, piecesOf, templateText } from '../../hcl/edit/source-text.ts';
import type { Module } from '../../hcl/module.ts';
import { constantOf } from '../../hcl/settings.ts';
import type { Release } from '../../providers/releases.ts';
import { has } from '../../providers/telmate/releases.ts';
import type { Message } from '../engine/report.ts';
import type { Reporter } from '../engine/route.ts';
import { retire } from './comments.ts';

const RENAMED = {
  pm_api_url: 'endpoint',
  pm_user: 'username',
  pm_password: 'password',
  pm_otp: 'otp',
  pm_tls_insecure: 'insecure',
};

export const ENVIRONMENT: Message = {
  message:
    'bpg reads other environment variables: PM_API_URL is now PROXMOX_VE_ENDPOINT, PM_USER is PROXMOX_VE_USERNAME, PM_PASS is PROXMOX_VE_PASSWORD, and PM_TLS_INSECURE is PROXMOX_VE_INSECURE. PM_API_TOKEN_ID and PM_API_TOKEN_SECRET become PROXMOX_VE_API_TOKEN, as ID=SECRET.',
  help: 'Set those that you use before the verification plan or the next plan, also in CI.',
};

/** bpg takes a token's id and secret as one value. */
function joinToken(block: DraftBlock, report: Reporter, module: Module): void {
  const [id, secret] = [attributeOf(block, 'pm_api_token_id'), attributeOf(block, 'pm_api_token_secret')];
  if (id && secret) {
    id.above.push(...take(block, secret).above);
    id.after = [id.after, secret.after].filter((comment) => comment.trim()).join('') || id.after;
    id.name = 'api_token';
    const token = templateText([...piecesOf(id.text), '=', ...piecesOf(secret.text)]);
    // With half a token, bpg would not turn to the password or the environment.
    const [unset] = [id, secret].flatMap(({ text }) => {
      const variable = module.variables.get(text.replace(/^var\./, ''));
      const fallback = variable && constantOf(variable.block, 'default');
      return fallback === '' || fallback === null ? `${text} == ${literalText(fallback)}` : [];
    });
    id.text = unset ? `${unset} ? null : ${token}` : token;
  } else if (id ?? secret) {
    retire(block, id ?? secret);
    report.warn({
      message:
        'The provider block had only the id or only the secret of the API token, and bpg takes both as one value. It was taken out.',
      help: 'Set PROXMOX_VE_API_TOKEN to ID=SECRET.',
    });
  }
}

export function migrateProvider(block: DraftBlock, source: Release, report: Reporter, module: Module): void {
  joinToken(block, report, module);
  for (const [old, name] of Object.entries(RENAMED)) renameAttribute(block, old, name);
  const others = attributesOf(block).filter(({ name }) => name.startsWith('pm_'));
  for (const attribute of others) retire(block, attribute);
  if (others.length > 0) {
    report.note({
      message: `bpg has no counterpart for ${others.map(({ name }) => name).join(', ')}.`,
      help: "The nearest are Terraform's -parallelism and TF_LOG, HTTPS_PROXY, and each resource's timeout_* attributes.",
    });
  }
  if (!attributeOf(block, 'insecure') && has(source, 'skipsCertificateCheck')) {
    report.warn({
      message: "The old release did not check the cluster's certificate, and bpg does.",
      help: 'If it is self-signed, trust it on this machine, or set insecure = true or PROXMOX_VE_INSECURE.',
    });
  }
}
