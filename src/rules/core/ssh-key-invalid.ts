import { textsAt } from '../arguments.ts';
import type { CoreRule } from '../rule.ts';

const KEYS = ['sshkeys', 'ssh_public_keys', 'initialization.user_account.keys'];

function mistakeIn(text: string): string | undefined {
  if (/^\s*-----BEGIN [A-Z ]*PRIVATE KEY/.test(text)) return 'a private key';
  return /^(?:[~.]{0,2}\/\S+|\S+\.pub)$/.test(text.trim()) ? 'the path of a file' : undefined;
}

export const sshKeyInvalid: CoreRule = {
  id: 'core/ssh-key-invalid',
  summary: 'A private key or a path stands where a public SSH key belongs, so the apply fails.',
  checkConfig({ guestKind, values }, report) {
    for (const { path, text } of guestKind ? textsAt(values, ...KEYS) : []) {
      const mistake = mistakeIn(text);
      if (!mistake) continue;
      report.hazard({
        path,
        message: `This is ${mistake}, where Proxmox VE wants the text of a public key. The apply fails.`,
        help: 'Pass the content of the .pub file: trimspace(file("id_ed25519.pub")).',
      });
    }
  },
};
