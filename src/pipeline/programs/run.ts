import { closeSync, openSync } from 'node:fs';
import type { Readable, Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { Stage, type Command } from './stage.js';

export type { Command };

/** A job's context is valid as it stands: `runProgram(command, context)` or `{ ...context, outputFile }`. */
export interface RunOptions {
  signal?: AbortSignal;
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  /** For the first program's stdin. If it throws, the pipe is stopped and that error is the one reported. */
  input?: string | Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;
  /** The last program's stdout goes to this file. */
  outputFile?: string;
  /** Told of every pipe before it starts, for provenance. */
  onCommand?(pipe: readonly Command[]): void;
  /** Given the end of each program's stderr, when it has ended. */
  onStderr?(program: string, text: string): void;
}

async function feed(stdin: Writable, input: NonNullable<RunOptions['input']>): Promise<void> {
  // A reader that has gone shows in its exit status.
  stdin.on('error', () => undefined);
  for await (const chunk of typeof input === 'string' ? [input] : input) {
    const isWritten = await new Promise((resolve) => stdin.write(chunk, (error) => resolve(!error)));
    if (!isWritten) return;
  }
  stdin.end();
}

function start(pipe: readonly Command[], options: RunOptions, stages: Stage[]): void {
  const output = options.outputFile === undefined ? 'pipe' : openSync(options.outputFile, 'w');
  try {
    for (const [index, command] of pipe.entries()) {
      const upstream = stages.at(-1)?.child.stdout;
      const stdin = upstream ?? (options.input === undefined ? 'ignore' : 'pipe');
      stages.push(new Stage(command, stdin, index === pipe.length - 1 ? output : 'pipe', options));
      // While this process holds a copy, the writer would never learn that its reader has died.
      upstream?.destroy();
    }
  } finally {
    if (output !== 'pipe') closeSync(output);
  }
}

/**
 * Runs programs joined by pipes and yields the last one's output. It ends only when all of them have, and
 * throws unless all succeeded: a stage that dies leaves short output that looks valid. Leaving the loop early
 * stops them.
 */
export async function* streamPipe(pipe: readonly Command[], options: RunOptions = {}): AsyncIterable<Buffer> {
  const { signal, input } = options;
  signal?.throwIfAborted();
  options.onCommand?.(pipe);
  const stages: Stage[] = [];
  const stopAll = () => stages.forEach((stage) => stage.stop());
  signal?.addEventListener('abort', stopAll);
  let fed: Promise<void> | undefined;
  try {
    start(pipe, options, stages);
    const inputErrors: unknown[] = [];
    const stdin = stages[0]?.child.stdin;
    fed = (stdin && input !== undefined ? feed(stdin, input) : Promise.resolve()).catch((error) => {
      inputErrors.push(error);
      stopAll();
    });
    for (const stage of stages) void stage.ended.then(() => stage.succeeded || stopAll());

    const stdout: Readable | null | undefined = stages.at(-1)?.child.stdout;
    for await (const chunk of stdout ?? []) yield chunk as Buffer;
    await Promise.all([fed, ...stages.map((stage) => stage.ended)]);

    signal?.throwIfAborted();
    if (inputErrors.length > 0) throw inputErrors[0];
    for (const stage of stages) options.onStderr?.(stage.program, stage.stderr);
    // Stages after the culprit choke on its cut-off output; those before it lose their reader.
    const failed = stages.filter((stage) => !stage.succeeded);
    const culprit = failed.find((stage) => !stage.isVictim) ?? failed.at(-1);
    if (culprit) throw culprit.failure();
  } finally {
    signal?.removeEventListener('abort', stopAll);
    stopAll();
    // The input may come from programs too, which end only when the feeding does.
    await Promise.all([fed, ...stages.map((stage) => stage.ended)]);
  }
}

/** As `streamPipe`, in batches of whole lines without their line ends. */
export async function* streamLines(pipe: readonly Command[], options?: RunOptions): AsyncIterable<string[]> {
  const decoder = new TextDecoder();
  let unfinished = '';
  for await (const chunk of streamPipe(pipe, options)) {
    const lines = (unfinished + decoder.decode(chunk, { stream: true })).split('\n');
    unfinished = lines.pop() ?? '';
    yield lines;
  }
  if (unfinished) yield [unfinished];
}

/** Runs a pipe to its end and returns its output, which must be small or go to `outputFile`. */
export function runPipe(pipe: readonly Command[], options?: RunOptions): Promise<string> {
  return text(streamPipe(pipe, options));
}

export function runProgram(command: Command, options?: RunOptions): Promise<string> {
  return runPipe([command], options);
}
