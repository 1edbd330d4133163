// Every worker of an analysis runs the same code from its start, and takes over the steps that are finished. That is how
// a killed analysis goes on, and how the parts of a scattered one find their share. So a step hands on only its value and
// its files, never something in memory or in the scratch folder.
import { copyFile, link, lstat, mkdtemp, readlink, rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import type { JobContext } from '../job.js';
import type { Command, RunOptions } from '../programs/run.js';
import { stampsIn, type KeptSteps, type StepRecord } from './kept-steps.js';

export interface Steps {
  kept: KeptSteps;
  /** Of all that the steps depend on. */
  digest: string;
}

export interface StepContext extends JobContext, Pick<RunOptions, 'onCommand'> {
  /** Adds a line to the records of the steps under way, and not to the log. */
  note?(line: string): void;
}

/** A step named `call.plan` is a piece of `call`, and is dropped when that is finished. */
export interface Step {
  name: string;
  /** For the log. */
  title?: string;
}

/** A context that also notes what is logged and run with it. `take` gives what is new since it was last called. */
export function noting(outer: StepContext): {
  context: StepContext;
  take<Value>(value: Value): StepRecord<Value>;
} {
  const seen = new Set<string>();
  const lines: string[] = [];
  const pipes: (readonly Command[])[] = [];
  const context: StepContext = {
    ...outer,
    log(line) {
      lines.push(line);
      outer.log(line);
    },
    note(line) {
      lines.push(line);
      outer.note?.(line);
    },
    onCommand(pipe) {
      const text = JSON.stringify(pipe);
      if (!seen.has(text)) pipes.push(pipe);
      seen.add(text);
      outer.onCommand?.(pipe);
    },
  };
  const attempt = outer.keeping?.attempt ?? 1;
  return { context, take: (value) => ({ value, attempt, lines: lines.splice(0), pipes: pipes.splice(0) }) };
}

export const newDraft = ({ scratchFolder }: JobContext): Promise<string> =>
  mkdtemp(join(scratchFolder, 'step-'));

/** The value of a finished step. The log is told of one from an earlier attempt, by the job and not by each part. */
export async function takeOver<Value>(
  { name, title }: Step,
  kept: KeptSteps,
  context: StepContext,
): Promise<Value> {
  const { value, attempt, lines, pipes } = await kept.read<Value>(name);
  for (const pipe of pipes) context.onCommand?.(pipe);
  if (attempt !== context.keeping?.attempt && !context.keeping?.part) {
    if (title) context.log(`Taken over from attempt ${attempt}: ${title}.`);
    for (const line of lines) context.log(line);
  } else for (const line of lines) context.note?.(line);
  return value;
}

/** Does work unless it is finished. What it writes into `folder` is then in `kept.folderOf(name)`. */
export async function keepFolder<Value>(
  step: Step,
  outer: StepContext,
  work: (context: StepContext, folder: string) => Promise<Value>,
): Promise<Value> {
  const { kept } = outer.steps!;
  if (await kept.has(step.name)) return takeOver(step, kept, outer);
  const { context, take } = noting(outer);
  const draft = await newDraft(outer);
  const value = await work(context, draft);
  await kept.add(step.name, draft, take(value));
  await kept.drop((name) => name.startsWith(`${step.name}.`));
  return value;
}

/** A second name for the same bytes. Only a disk that has no hard links gets a copy. */
export async function share(from: string, to: string): Promise<void> {
  await rm(to, { force: true });
  if ((await lstat(from)).isSymbolicLink()) await symlink(await readlink(from), to);
  else await link(from, to).catch(() => copyFile(from, to));
}

/** Does work unless it is finished. Either way its value is returned, and the result folder is as the work left it. */
export async function once<Value>(
  step: Step,
  outer: StepContext,
  work: (context: StepContext) => Promise<Value>,
): Promise<Value> {
  const { steps, resultFolder } = outer;
  if (!steps) return work(outer);
  let isTakenOver = true;
  const { value, written, removed } = await keepFolder(step, outer, async (context, folder) => {
    isTakenOver = false;
    const before = await stampsIn(resultFolder);
    const value = await work(context);
    const after = await stampsIn(resultFolder);
    const written = [...after.keys()].filter((name) => after.get(name) !== before.get(name));
    for (const name of written) await share(join(resultFolder, name), join(folder, name));
    return { value, written, removed: [...before.keys()].filter((name) => !after.has(name)) };
  });
  if (isTakenOver) {
    const folder = steps.kept.folderOf(step.name);
    for (const name of written) await share(join(folder, name), join(resultFolder, name));
    for (const name of removed) await rm(join(resultFolder, name), { force: true });
  }
  return value;
}
