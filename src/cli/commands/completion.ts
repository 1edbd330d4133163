import type { Command } from 'commander';
import { wholeProgram } from '../program.js';
import { localVerb, oneOf } from '../verb.js';

/** What may follow each command, and each flag that has choices. */
function wordsOf(command: Command, path: string): [string, string[]][] {
  const flags = command.options.flatMap(({ long }) => long ?? []);
  const choices = command.registeredArguments.flatMap(({ argChoices }) => argChoices ?? []);
  return [
    [path, [...command.commands.map((each) => each.name()), ...choices, ...flags, '--help']],
    ...command.options.flatMap(({ long, argChoices, required }): [string, string[]][] =>
      required ? [[`${path} ${long}`, argChoices ?? []]] : [],
    ),
    ...command.commands.flatMap((each) => wordsOf(each, `${path} ${each.name()}`)),
  ];
}

/** Both shells run this part. It sets `reply_words` from the words before the cursor. */
const sharedPart = (program: Command) => `_varya_words() {
  case "$1" in
${wordsOf(program, 'varya')
  .map(([path, words]) => `    '${path}') found='${words.join(' ')}' ;;`)
  .join('\n')}
    *) return 1 ;;
  esac
}

_varya_offer() {
  local at=varya word last= found
  for word in "$@"; do
    case "$last" in
      --*) if _varya_words "$at $last" || _varya_words "varya $last"; then last=; continue; fi ;;
    esac
    case "$word" in
      -*) ;;
      *) _varya_words "$at $word" && at="$at $word" ;;
    esac
    last=$word
  done
  case "$last" in
    --*) if _varya_words "$at $last" || _varya_words "varya $last"; then offered=$found; return; fi ;;
  esac
  _varya_words "$at"
  offered="$found ${program.options.flatMap(({ long }) => long ?? []).join(' ')}"
}
`;

// Flags are offered only after a dash, and where nothing fits, the shell completes a file's name.
const SHELL_PARTS = {
  bash: `_varya() {
  local offered word typed="\${COMP_WORDS[COMP_CWORD]}"
  _varya_offer "\${COMP_WORDS[@]:1:COMP_CWORD-1}"
  COMPREPLY=()
  for word in $offered; do
    if [[ $word == "$typed"* && ( $word != -* || $typed == -* ) ]]; then COMPREPLY+=("$word"); fi
  done
}
complete -o default -F _varya varya`,
  zsh: `_varya() {
  local offered
  _varya_offer "\${(@)words[2,CURRENT-1]}"
  local -a fitting=(\${=offered})
  [[ $PREFIX == -* ]] || fitting=(\${fitting:#-*})
  compadd -a fitting || _files
}
compdef _varya varya`,
};

export const define = localVerb<{ shell: keyof typeof SHELL_PARTS }>(
  [oneOf('<shell>', Object.keys(SHELL_PARTS))],
  async (context, { shell }) =>
    context.print(`${sharedPart(await wholeProgram(context))}\n${SHELL_PARTS[shell]}`),
);
