import { FORMATS } from '../report/formats.ts';
import { defineCommand } from './command.ts';
import { printAsIs } from './print.ts';

// yargs knows the commands, options and choices. Its own scripts offer options where a file is expected, so these
// ask it only for an option, a command or a choice, and leave the rest to the shell. SHELL selects its plain output.
const candidates = (ruleIds: string): string => `# Prints what may complete the last of its arguments, one a line.
_tfpx_candidates() {
  local program=$1 previous= current= word
  shift
  for word in "$@"; do previous=$current current=$word; done
  # Left with the earlier words, an option could not be completed a second time.
  if [[ $# -gt 2 && $current == -* ]]; then set -- "$1" "$current"; fi
  case "$1 $previous $current" in
    lint-*' --format '*) printf '%s\\n' ${FORMATS.join(' ')} ;;
    'explain explain '*) printf '%s\\n' ${ruleIds} ;;
    *)
      SHELL=sh ZSH_NAME= "$program" --get-yargs-completions "$@" 2>/dev/null | while IFS= read -r word; do
        if [[ $current == -* || $word != -* ]]; then printf '%s\\n' "$word"; fi
      done
      ;;
  esac
}`;

const SCRIPTS = {
  bash: `_tfpx() {
  local word
  COMPREPLY=()
  while IFS= read -r word; do
    if [[ $word == "\${COMP_WORDS[COMP_CWORD]}"* ]]; then COMPREPLY+=("$word"); fi
  done < <(_tfpx_candidates "\${COMP_WORDS[@]:0:COMP_CWORD+1}")
}
complete -o default -F _tfpx tfpx`,
  zsh: `_tfpx() {
  compadd -- \${(f)"$(_tfpx_candidates "\${(@)words[1,CURRENT]}")"} || _files
}
compdef _tfpx tfpx`,
};

export const completionCommand = defineCommand({
  usage: 'completion <shell>',
  summary: 'Print a script that completes commands, options and rule ids',
  options: (parser) =>
    parser
      .positional('shell', { choices: ['bash', 'zsh'] as const, demandOption: true })
      .example('eval "$($0 completion bash)"', 'In ~/.bashrc')
      .example('eval "$($0 completion zsh)"', 'In ~/.zshrc, after compinit'),
  async run({ shell }) {
    const { explainedIds } = await import('../api/rules.ts');
    printAsIs(`${candidates(explainedIds().join(' '))}\n${SCRIPTS[shell]}\n`);
    return 0;
  },
});
