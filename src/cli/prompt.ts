import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { CancelledError } from '../core/sdk/errors.js';

export const canPrompt = (): boolean => Boolean(process.stdin.isTTY && process.stderr.isTTY);

/** Asks on the terminal. A secret is not shown as it is typed. */
export async function ask(question: string, { isSecret = false } = {}): Promise<string> {
  let isMuted = false;
  const output = new Writable({
    write(chunk: Buffer, _encoding, done) {
      if (!isMuted) process.stderr.write(chunk);
      done();
    },
  });
  const terminal = createInterface({ input: process.stdin, output, terminal: true });
  const closed = new AbortController();
  // Readline takes the terminal's Ctrl-C for itself, so it is passed on.
  terminal.on('SIGINT', () => process.emit('SIGINT') && terminal.close()).on('close', () => closed.abort());
  try {
    const answer = terminal.question(`${question} `, { signal: closed.signal });
    isMuted = isSecret;
    return await answer;
  } catch {
    throw new CancelledError();
  } finally {
    terminal.close();
    if (isSecret) process.stderr.write('\n');
  }
}

/** From a prompt or from stdin. Never from an argument, which other users of the machine could read. */
export async function readSecret(question: string, fromStdin = false): Promise<string> {
  return canPrompt() && !fromStdin ? ask(question, { isSecret: true }) : (await text(process.stdin)).trim();
}
