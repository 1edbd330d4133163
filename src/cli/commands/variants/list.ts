import { allOfFilters, printListName } from '../../../core/filter/print.js';
import { plainText } from '../../../core/format/plain-text.js';
import { isRanked, rankReasons } from '../../../core/format/variant-cell.js';
import { allPages } from '../../../core/sdk/lookups.js';
import type { Connected } from '../../connect.js';
import { requireGeneList, requirePreset, sampleOf } from '../../find.js';
import { writeOut } from '../../output/table.js';
import { briefColumns, variantLines } from '../../output/variant-table.js';
import { COLUMNS, list, ONE_SAMPLE, verb, type OneSample } from '../../verb.js';

/** Aligning needs every row in memory. Past this, a terminal gets the streamed TSV too. */
const MOST_ALIGNED_ROWS = 5000;

interface Input extends OneSample {
  filter?: string;
  preset?: string;
  geneList?: string;
  sort?: string[];
}

const SHAPING = ['--preset <name>', '--gene-list <name>', list('--sort <columns>'), COLUMNS];

async function printVariants(connected: Connected, given: Input): Promise<void> {
  const { api, signal, options } = connected;
  const { columns } = options;
  const sample = await sampleOf(connected, given);
  const preset =
    given.preset === undefined ? undefined : await requirePreset(connected, given.preset, sample.type_vc);
  const genes =
    given.geneList && `gene in ${printListName((await requireGeneList(connected, given.geneList)).name)}`;
  const filter = allOfFilters([given.filter, preset?.filter, genes]);
  const selection = { sample_id: sample.id, filter, ordering: given.sort ?? preset?.ordering };
  const { count, warnings, results } = await api.variants.list({ ...selection, page_size: 1 }, { signal });
  warnings.forEach(connected.say);

  // A column that is not there is left for the server to name.
  const isKnown = (columns ?? []).every((key) => key in (results[0] ?? {}));
  if (process.stdout.isTTY && !options.json && isKnown && count <= MOST_ALIGNED_ROWS) {
    const rows = await allPages((page) =>
      api.variants.list({ ...selection, ...page, calc_project_freq: columns !== undefined }, { signal }),
    );
    const isWhyShown = !columns && isRanked(selection.ordering);
    const keys =
      columns ?? (isWhyShown ? ['gene', 'cdna', 'protein', 'hz', 'rank_score'] : briefColumns(rows));
    return variantLines(rows, keys, connected.language).forEach((line, at) => {
      connected.print(line);
      const why = isWhyShown && at > 0 ? rankReasons(rows[at - 1]!, connected.language) : [];
      for (const [label, text] of why) connected.print(plainText(`    ${label}: ${text}`));
    });
  }
  const { body } = await api.variants.download(
    { ...selection, columns, format: options.json ? 'json' : 'tsv' },
    { signal },
  );
  for await (const chunk of body) await writeOut(connected, chunk);
}

export const listVariants = verb([...ONE_SAMPLE, '--filter <expression>', ...SHAPING], printVariants);
export const filterVariants = verb([...ONE_SAMPLE, '<filter>', ...SHAPING], printVariants);
