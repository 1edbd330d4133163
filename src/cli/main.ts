import { readFileSync } from 'node:fs';
import { chooseLanguage } from './language.js';

// A reader that has seen enough, such as `head`, closes the pipe. That is not a failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit(0);
});

const args = process.argv.slice(2);
if (args.length === 1 && (args[0] === '--help' || args[0] === '-h')) {
  // The build has saved what `varya help` prints: loading commander and i18next takes almost as long as Node's own start.
  process.stdout.write(readFileSync(new URL(`help.${chooseLanguage(args)}.txt`, import.meta.url)));
} else {
  const [{ useLocaleFiles }, { runProgram }] = await Promise.all([
    import('../core/node/locale-files.js'),
    import('./program.js'),
  ]);
  useLocaleFiles();
  process.exitCode = await runProgram(args);
}
