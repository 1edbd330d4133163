import { attach } from '../../attach.js';
import { requireProject } from '../../find.js';
import { fields } from '../../output/fields.js';
import { printTable } from '../../output/table.js';
import { COLUMNS, verb } from '../../verb.js';

export const pedigree = verb<{ file: string; project: string; dryRun?: boolean }>(
  ['<file>', { usage: '--project <name>', isRequired: true }, '--dry-run', COLUMNS],
  async (connected, given) => {
    const { id } = await requireProject(connected, given.project);
    const file = await attach(connected, given.file, 'table');
    const { rows, warnings } = await connected.api.families.importPed({ id, file, dry_run: given.dryRun });
    warnings.forEach(connected.say);
    printTable(
      connected,
      rows,
      fields(connected, ['name', 'father', 'mother', { key: 'gender', words: 'qc:sex.' }, 'affected']),
    );
  },
);
