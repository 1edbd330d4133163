// The lines of a BAM's or CRAM's header.
import { runProgram, type RunOptions } from '../programs/run.js';

export const field = (line: string, tag: string): string | undefined =>
  line
    .split('\t')
    .find((each) => each.startsWith(`${tag}:`))
    ?.slice(3);

export const withoutField = (line: string, tag: string): string =>
  line
    .split('\t')
    .filter((each) => !each.startsWith(`${tag}:`))
    .join('\t');

export const withField = (line: string, tag: string, value: string): string =>
  `${withoutField(line, tag)}\t${tag}:${value}`;

export const isContigLine = (line: string): boolean => line.startsWith('@SQ');
export const isGroupLine = (line: string): boolean => line.startsWith('@RG');

export const headerText = (lines: string[]): string => `${lines.join('\n')}\n`;

export async function headerOf(path: string, options?: RunOptions): Promise<string[]> {
  return (await runProgram(['samtools', 'view', '--no-PG', '-H', path], options)).split('\n').filter(Boolean);
}
