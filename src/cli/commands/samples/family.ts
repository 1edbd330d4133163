import { drawPedigree, wordMembers } from '../../../core/format/pedigree-text.js';
import { sampleOf } from '../../find.js';
import { printTable } from '../../output/table.js';
import { COLUMNS, ONE_SAMPLE, type OneSample, verb } from '../../verb.js';
import { variantOf } from '../variants/find.js';

export const family = verb<OneSample & { variant?: string }>(
  [...ONE_SAMPLE, '[variant]', COLUMNS],
  async (connected, given) => {
    const { api, t } = connected;
    const { variant } = given;
    const { sample, row } = variant
      ? await variantOf(connected, { ...given, variant })
      : { sample: await sampleOf(connected, given), row: undefined };
    const found = await api.families.get({ id: sample.id, variant_id: row?.id }, connected);
    const members = [{ ...found.patient, role: 'patient' }, ...found.relatives, ...found.in_laws];
    const rows = wordMembers(found, t).map(({ id, label }) => ({
      label,
      ...members.find((member) => member.id === id)!,
    }));
    const words = new Map(wordMembers(found, t).map((each) => [each.id, each]));
    const column = (key: 'label' | 'name' | 'role' | 'affected' | 'genotype') => {
      const worded = key === 'affected' ? 'status' : key;
      return {
        key,
        label: t(`family:column.${worded}`),
        value: (each: (typeof rows)[number]) => each[key],
        text: (each: (typeof rows)[number]) => words.get(each.id)![worded],
      };
    };
    if (found.relatives.length === 0) connected.say(t('family:noRelatives'));
    else
      for (const line of [...drawPedigree(found, t), t('family:legend'), ''])
        (process.stdout.isTTY && !connected.options.json ? connected.print : connected.say)(line);
    printTable(
      connected,
      rows,
      (['label', 'name', 'role', 'affected', ...(row ? ['genotype' as const] : [])] as const).map(column),
    );
    found.warnings.forEach(connected.say);
  },
);
