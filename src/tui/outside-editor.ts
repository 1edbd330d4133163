import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { VaryaError } from '../core/errors.js';
import { ENTER_OWN_SCREEN, HIDE_CURSOR, LEAVE_OWN_SCREEN } from './own-screen.js';

/** Gives the terminal to `$VISUAL` or `$EDITOR`. It blocks, so that nothing of ours reads a key or draws meanwhile. */
export function editOutside(text: string): string {
  const editor = process.env.VISUAL || process.env.EDITOR;
  if (!editor) throw new VaryaError('tui:editor.notSet');
  // The text may name a patient. Only its owner can enter this folder.
  const folder = mkdtempSync(join(tmpdir(), 'varya-'));
  const path = join(folder, 'text.txt');
  try {
    writeFileSync(path, text && `${text}\n`);
    process.stdout.write(LEAVE_OWN_SCREEN);
    process.stdin.setRawMode(false);
    // The variable is a command line, such as `code --wait`, as it is for git.
    const { status } = spawnSync('sh', ['-c', `${editor} "$1"`, 'sh', path], { stdio: 'inherit' });
    if (status !== 0) throw new VaryaError('tui:editor.failed', { editor });
    return readFileSync(path, 'utf8').replace(/\r\n?/g, '\n').trimEnd();
  } finally {
    process.stdin.setRawMode(true);
    process.stdout.write(ENTER_OWN_SCREEN + HIDE_CURSOR);
    rmSync(folder, { recursive: true, force: true });
  }
}
