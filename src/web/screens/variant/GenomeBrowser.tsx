import { Alert, Box, LinearProgress } from '@mui/material';
import igv, { type Browser, type CreateOpt } from 'igv/dist/igv.esm.js';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { API_PREFIX } from '../../../core/contract/endpoint.js';
import type { Sample } from '../../../core/contract/samples.js';
import { errorText } from '../../../core/errors.js';
import { removedReadsNotice } from '../../../core/format/disk.js';
import type { Translate } from '../../../core/i18n/translate.js';
import { isParentRole } from '../../../core/variants/inheritance.js';
import type { PlacedRow } from '../../../core/variants/variant.js';
import { api, client } from '../../app/client.js';
import { useLanguage } from '../../app/language.js';
import { Warnings } from '../../components/Section.js';

const FLANK_BASES = 50;

/** igv.js puts a track's name into the page as HTML. */
const asText = (name: string) => name.replace(/[<>&"']/g, '_');

async function settingsFor(
  sample: Sample,
  { chrom, pos, ref, transcript }: PlacedRow,
  t: Translate,
  onRemovals: (notices: string[]) => void,
): Promise<CreateOpt> {
  const urlOf = (id: number, path: string) => `${location.origin}${API_PREFIX}samples/samples/${id}/${path}`;
  const headers = { Authorization: `Bearer ${client.token}` };
  const { relatives } = await api.families.get({ id: sample.id });
  const hasReads = ({ result }: Sample) => result?.files.includes('reads.bam');
  const normals =
    sample.normal_id === null ? [] : (await api.samples.list({ ids: [sample.normal_id] })).results;
  const bare = relatives
    .filter(({ role, has_reads }) => isParentRole(role) && !has_reads)
    .map(({ id }) => id);
  const parents = bare.length === 0 ? [] : (await api.samples.list({ ids: bare })).results;
  onRemovals([...normals, ...parents].flatMap((each) => removedReadsNotice(each, t) ?? []));
  const people = [
    ...[sample].filter(hasReads),
    ...normals.filter(hasReads).map(({ id, name }) => ({ id, name: `${t('pairs:normal')}: ${name}` })),
    ...relatives
      .filter(({ role, has_reads }) => isParentRole(role) && has_reads)
      .map(({ id, name, role }) => ({ id, name: `${t(`columns:${role}`)}: ${name}` })),
  ];
  const genes = new URLSearchParams({ chrom, ...(transcript && { transcript }) });
  return {
    // Either of the first two would make it call other hosts.
    loadDefaultGenomes: false,
    search: false,
    queryParametersSupported: false,
    showCenterGuide: true,
    showSVGButton: false,
    showChromosomeWidget: false,
    locus: `${chrom}:${Math.max(1, pos - FLANK_BASES)}-${pos + FLANK_BASES}`,
    reference: {
      id: asText(sample.result?.assembly ?? ''),
      headers,
      wholeGenomeView: false,
      fastaURL: urlOf(sample.id, 'browser/reference/'),
      indexURL: urlOf(sample.id, 'browser/reference-index/'),
    },
    roi: [
      {
        name: '',
        color: 'rgba(230, 150, 0, 0.15)',
        features: [{ chr: chrom, start: pos - 1, end: pos - 1 + ref.length }],
      },
    ],
    tracks: [
      {
        name: t('variants:panel.genes'),
        type: 'annotation',
        format: 'bed',
        indexed: false,
        height: 60,
        headers,
        url: urlOf(sample.id, `browser/genes/?${genes}`),
      },
      ...people.map(({ id, name }) => ({
        name: asText(name),
        type: 'alignment',
        format: 'bam',
        headers,
        height: people.length > 1 ? 180 : 440,
        sourceType: 'htsget',
        url: urlOf(id, 'browser/reads/'),
        // An indel's anchor is the same in every read.
        sort: { chr: chrom, position: pos + (ref.length > 1 ? 1 : 0), option: 'BASE', direction: 'ASC' },
        alignmentRowHeight: 8,
        showSoftClips: true,
      })),
    ],
    // Its types do not know of `search: false`.
  } as unknown as CreateOpt;
}

/** igv.js 3.8 leaves its key listener behind, which keeps the reads in memory and throws at every later key. */
function removeBrowser(browser: Browser): void {
  igv.removeBrowser(browser);
  document.removeEventListener('keyup', (browser as Browser & { keyUpHandler: EventListener }).keyUpHandler);
}

/** The sample's reads at a variant, with its parents' or its normal's. */
export default function GenomeBrowser({ sample, row }: { sample: Sample; row: PlacedRow }): ReactNode {
  const { t } = useLanguage();
  const frame = useRef<HTMLDivElement>(null);
  const [subject] = useState({ sample, row, t });
  const [state, setState] = useState<'loading' | 'shown' | Error>('loading');
  const [removals, setRemovals] = useState<string[]>([]);
  useEffect(() => {
    const holder = frame.current!.appendChild(document.createElement('div'));
    const opening: Promise<Browser> = settingsFor(subject.sample, subject.row, subject.t, setRemovals).then(
      (settings) => igv.createBrowser(holder, settings),
    );
    opening.then(
      () => {
        holder.shadowRoot
          ?.querySelector('input[type=range]')
          ?.setAttribute('aria-label', subject.t('variants:browser.zoom'));
        setState('shown');
      },
      (error: unknown) => setState(new Error(errorText(error))),
    );
    return () => {
      holder.remove();
      opening.then(removeBrowser, () => undefined);
    };
  }, [subject]);
  return (
    <>
      {!sample.result?.files.includes('reads.bam') && (
        <Alert severity="info">{removedReadsNotice(sample, t) ?? t('variants:browser.noReads')}</Alert>
      )}
      <Warnings texts={removals} />
      {state === 'loading' && <LinearProgress aria-label={t('variants:tabs.igv')} />}
      {state instanceof Error && (
        <Alert severity="error">{t('variants:browser.failed', { reason: state.message })}</Alert>
      )}
      {/* It draws for a light page only. */}
      <Box
        ref={frame}
        data-browser={state === 'shown' ? 'shown' : 'loading'}
        sx={{ bgcolor: '#fff', color: '#000', borderRadius: 1, p: 1 }}
      />
    </>
  );
}
