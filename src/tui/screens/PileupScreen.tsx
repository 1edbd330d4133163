import { useMemo, useState, type ReactNode } from 'react';
import type { Sample } from '../../core/contract/samples.js';
import { translator } from '../../core/i18n/translate.js';
import { getVariant } from '../../core/sdk/lookups.js';
import type { PlacedRow } from '../../core/variants/variant.js';
import { reportMark, variantBindings } from '../actions/variant.js';
import { TextScreen } from '../components/TextScreen.js';
import { useBodySize, useEnvironment } from '../environment.js';
import type { Binding } from '../keyboard.js';
import { drawPileup, GUTTER } from '../pileup/draw.js';
import { useLoad } from '../use-load.js';

const PAN_BASES = 10;
/** Reads are fetched this far past the view, so that most steps need no request. */
const SPARE_BASES = 60;
const MOST_BASES = 1800;

export function PileupScreen({ sample, variant }: { sample: Sample; variant: PlacedRow }): ReactNode {
  const environment = useEnvironment();
  const { client, t, language } = environment;
  const { chrom, pos, ref, alt } = variant;
  const length = Math.min(Math.max(useBodySize().width - GUTTER, 1), MOST_BASES);
  const half = Math.floor(length / 2);
  const [middle, setMiddle] = useState(pos);
  const [showsNormal, setShowsNormal] = useState(false);
  const id = (showsNormal && sample.normal_id) || sample.id;
  const window = {
    centre: Math.max(pos + Math.round((middle - pos) / SPARE_BASES) * SPARE_BASES, 1),
    flank: half + SPARE_BASES,
  };
  const { data, error } = useLoad(
    (signal) =>
      client.api.pileup.get(
        { id, chrom, pos, ref, alt, transcript: variant.transcript ?? undefined, ...window },
        { signal },
      ),
    { part: JSON.stringify([id, window]) },
  );
  const { data: row } = useLoad((signal) =>
    getVariant(client, { sample_id: sample.id, id: variant.id }, { signal }),
  );
  const drawn = useMemo(
    () => data && drawPileup(data, { first: middle - half, length, pos }, translator(language)),
    [data, middle, half, length, pos, language],
  );
  const pan = (bases: number) => () => setMiddle(Math.max(middle + bases, 1));
  const whose =
    sample.normal_name &&
    (showsNormal ? `${t('pairs:normal')} ${sample.normal_name}:` : `${t('pairs:tumour')}:`);
  const switching: Binding[] = sample.normal_name
    ? [{ keys: ['Tab'], label: 'pairs:tui.other', isHinted: true, run: () => setShowsNormal(!showsNormal) }]
    : [];
  const isThinned = data && data.reads.length < data.reads_count;
  return (
    <TextScreen
      subtitle={[whose, row?.in_report && reportMark(row), variant.gene, variant.protein ?? variant.cdna]
        .filter(Boolean)
        .join(' ')}
      fixed={drawn?.fixed}
      lines={drawn?.reads}
      error={error}
      footnote={[
        isThinned && t('tui:pileup.thinned', { shown: data.reads.length, all: data.reads_count }),
        t('tui:pileup.legend'),
      ]
        .filter(Boolean)
        .join(' ')}
      bindings={[
        { keys: ['←', 'h'], label: 'tui:keys.panLeft', isHinted: true, run: pan(-PAN_BASES) },
        { keys: ['→', 'l'], label: 'tui:keys.panRight', isHinted: true, run: pan(PAN_BASES) },
        { keys: ['0'], label: 'tui:keys.centre', isHinted: true, run: () => setMiddle(pos) },
        ...switching,
        ...variantBindings(environment, sample, row ?? variant).filter(({ keys }) => !keys.includes('p')),
      ]}
    />
  );
}
