import { plainText } from '../../core/format/plain-text.js';
import { translate } from '../../core/i18n/translate.js';
import { chosenServer } from '../connect.js';
import { checkDisk, checkPrograms, checkReferences } from '../doctor/machine.js';
import { checkServer } from '../doctor/server.js';
import { EXIT } from '../exit-codes.js';
import { localVerb } from '../verb.js';

const MARKS = { ok: '✓', warn: '!', fail: '✗' };

export const define = localVerb([], async (context) => {
  const { language } = context;
  // A machine that only talks to a server elsewhere needs no programs and no genome.
  const checks = chosenServer(context)
    ? [checkServer]
    : [checkPrograms, checkReferences, checkDisk, checkServer];
  const findings = (await Promise.all(checks.map((check) => check(context))))
    .flat()
    .map(({ detail, remedy, ...rest }) => ({
      ...rest,
      detail: translate(language, detail),
      remedy: remedy ? translate(language, remedy) : null,
    }));
  if (findings.some(({ status }) => status === 'fail')) context.setExitCode(EXIT.failed);
  if (context.options.json) return context.print(JSON.stringify(findings, null, 2));
  for (const { status, detail, remedy } of findings) {
    context.print(plainText(`${MARKS[status]} ${detail}`));
    if (remedy) context.print(plainText(`    ${remedy}`));
  }
});
