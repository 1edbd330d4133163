import { spawn, type ChildProcess, type StdioNull, type StdioPipe } from 'node:child_process';
import { readFileSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { errorText, VaryaError } from '../../core/errors.js';
import { findProgram } from './locate.js';

/** A program's name, followed by its arguments. No shell ever sees it. */
export type Command = readonly [program: string, ...args: string[]];

const KEPT_STDERR_CHARS = 16_000;
const QUOTED_STDERR_LINES = 3;
const KILL_GRACE_MS = 3_000;
const BROKEN_PIPE = /broken pipe|connection reset by peer/i;
const DISK_FULL = /no space left on device|disk quota exceeded/i;
/** Left to itself, htslib asks a public server for a CRAM's reference. No folder can lie under this path. */
const NO_REFERENCE_SERVER = { REF_PATH: '/dev/null/%s', REF_CACHE: '' };

/** Wrappers such as `gatk` start the real program as a child and do not pass signals on. */
function descendantsOf(pid: number): number[] {
  try {
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];
    return children.map(Number).flatMap((child) => [child, ...descendantsOf(child)]);
  } catch {
    return [];
  }
}

/** One running program of a pipe. */
export class Stage {
  readonly program: string;
  readonly child: ChildProcess;
  /** Settles, and never rejects, when the program has ended and its messages have been read. */
  readonly ended: Promise<void>;
  stderr = '';
  private startError: unknown;
  private readonly signalsSent = new Set<NodeJS.Signals>();

  constructor(
    [program, ...args]: Command,
    stdin: Readable | StdioPipe | StdioNull,
    stdout: number | StdioPipe,
    { cwd, env }: { cwd?: string; env?: NodeJS.ProcessEnv },
  ) {
    const path = findProgram(program);
    if (!path) throw new VaryaError('programs:missing', { program });
    this.program = program;
    // In the C locale, messages can be recognised and numbers have a decimal point.
    const environment = { ...process.env, LC_ALL: 'C', ...NO_REFERENCE_SERVER, ...env };
    this.child = spawn(path, args, { cwd, env: environment, stdio: [stdin, stdout, 'pipe'] });
    this.child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      this.stderr = (this.stderr + text).slice(-KEPT_STDERR_CHARS);
    });
    const exited = new Promise<void>((resolve) => {
      this.child.once('exit', () => resolve());
      this.child.on('error', (error) => {
        this.startError = error;
        resolve();
      });
    });
    const silent = new Promise((resolve) => this.child.stderr?.once('close', resolve) ?? resolve(null));
    this.ended = Promise.all([exited, silent]).then(() => undefined);
  }

  get succeeded(): boolean {
    return this.child.exitCode === 0;
  }

  /** It failed only because its reader went away, or because it was told to stop. */
  get isVictim(): boolean {
    const { signalCode } = this.child;
    if (signalCode) return signalCode === 'SIGPIPE' || this.signalsSent.has(signalCode);
    return BROKEN_PIPE.test(this.stderr);
  }

  stop(signal: NodeJS.Signals = 'SIGTERM'): void {
    const { pid, exitCode, signalCode } = this.child;
    if (pid === undefined || exitCode !== null || signalCode !== null) return;
    this.signalsSent.add(signal);
    for (const target of [pid, ...descendantsOf(pid)]) {
      try {
        process.kill(target, signal);
      } catch {
        // It has just ended by itself.
      }
    }
    if (signal !== 'SIGKILL') setTimeout(() => this.stop('SIGKILL'), KILL_GRACE_MS).unref();
  }

  failure(): VaryaError {
    const { program, startError } = this;
    const { exitCode, signalCode } = this.child;
    if (startError) return new VaryaError('programs:cannotStart', { program, text: errorText(startError) });
    if (DISK_FULL.test(this.stderr)) return new VaryaError('core:file.diskFull');
    if (signalCode === 'SIGKILL') return new VaryaError('programs:killed', { program });
    const text = this.stderr.trim().split('\n').slice(-QUOTED_STDERR_LINES).join(' ').slice(-600);
    if (signalCode) return new VaryaError('programs:crashed', { program, signal: signalCode, text });
    return new VaryaError('programs:failed', { program, code: exitCode ?? 1, text });
  }
}
