import { SUBMISSION_KINDS, SUBMITTED_CLASSES } from '../../../core/contract/exchange.js';
import { InputError, VaryaError } from '../../../core/errors.js';
import { plainText } from '../../../core/format/plain-text.js';
import { requireProject } from '../../find.js';
import { saveAs } from '../../output/save.js';
import { list, oneOf, verb } from '../../verb.js';

export const schema = verb<{ out?: string }>(['-o, --out <path>'], async (connected, { out }) =>
  saveAs(connected, await connected.api.exchange.schema({}, connected), out),
);

interface Chosen {
  project?: string;
  kind: (typeof SUBMISSION_KINDS)[number];
  classes?: string[];
  tiers?: string[];
  out?: string;
}

export const clinvar = verb<Chosen>(
  [
    '--project <name>',
    oneOf('--kind <kind>', SUBMISSION_KINDS, 'germline'),
    list('--classes <numbers>'),
    list('--tiers <numbers>'),
    '-o, --out <path>',
  ],
  async (connected, given) => {
    const { api, t } = connected;
    const classOf = (text: string) => {
      const found = SUBMITTED_CLASSES.find((name) => name === text || name.startsWith(`CLASS${text}_`));
      if (!found) throw new InputError('commands/reports:clinvar.badClass', { text });
      return found;
    };
    const { submission, records, left_out } = await api.exchange.clinvar({
      project_id:
        given.project === undefined ? undefined : (await requireProject(connected, given.project)).id,
      kind: given.kind,
      classes: given.classes?.map(classOf),
      tiers: given.tiers?.map(Number),
    });
    for (const each of left_out) connected.say(plainText(t('exchange:clinvar.leftOut', each)));
    if (!submission) throw new VaryaError('exchange:clinvar.nothing');
    const body = new Blob([`${JSON.stringify(submission, null, 2)}\n`]).stream();
    connected.say(t('exchange:clinvar.done', { records }));
    await saveAs(
      connected,
      { body, name: `clinvar.${given.kind}.json`, type: 'application/json' },
      given.out,
    );
  },
);
