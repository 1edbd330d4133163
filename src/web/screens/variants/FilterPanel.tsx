import { Alert, Box, Paper, Typography } from '@mui/material';
import type { ReactNode } from 'react';
import { GENE_REGIONS, type GeneRegion } from '../../../core/analysis/coverage.js';
import { CLINVAR_TERMS, USUAL_CONSEQUENCES } from '../../../core/filter/complete.js';
import { CLINICAL_CRITERIA, FAMILY_CRITERIA, type Criterion } from '../../../core/filter/criteria.js';
import {
  filterToPanel,
  panelToFilter,
  type FilterPanel as Panel,
  type PanelBound,
  type PanelChoice,
} from '../../../core/filter/panel.js';
import { parseFilter } from '../../../core/filter/parse.js';
import { printFilter } from '../../../core/filter/print.js';
import type { FilterValue } from '../../../core/filter/tree.js';
import { columnLabel, formatCell } from '../../../core/format/variant-cell.js';
import { PATHOGEN_CLASSES, RELEVANCE_NUMERALS } from '../../../core/variants/classes.js';
import { IMPACTS, ZYGOSITIES } from '../../../core/variants/columns.js';
import type { VariantRow } from '../../../core/variants/variant.js';
import { useLanguage } from '../../app/language.js';
import ChoiceField from '../../components/ChoiceField.js';
import { DraftField, NumberField, Tick } from './panel-fields.js';

interface Props {
  filter: string;
  listNames: string[];
  isSomatic: boolean;
  onApply(filter: string): void;
}

const CHOICES: Record<PanelChoice, readonly string[]> = {
  func: USUAL_CONSEQUENCES,
  hz: ZYGOSITIES,
  clinvar_CLNSIG: CLINVAR_TERMS,
  xMD: PATHOGEN_CLASSES.slice(1),
};

function readPanel(filter: string): Panel | undefined {
  try {
    return filterToPanel(parseFilter(filter));
  } catch {
    return undefined;
  }
}

function Group({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <Box
      role="group"
      aria-label={title}
      sx={{ display: 'grid', gap: 1.25, gridTemplateColumns: 'minmax(0, 1fr)' }}
    >
      <Typography variant="caption" sx={{ color: 'text.secondary', fontWeight: 600 }}>
        {title}
      </Typography>
      {children}
    </Box>
  );
}

const Pair = ({ children }: { children: ReactNode }) => (
  <Box sx={{ display: 'flex', gap: 1 }}>{children}</Box>
);

/** The same filter as fields. Each change rewrites the filter's text. */
export function FilterPanel({ filter, listNames, isSomatic, onApply }: Props): ReactNode {
  const { t, language } = useLanguage();
  const panel = readPanel(filter);
  const frame = { variant: 'outlined', component: 'aside', 'aria-label': t('variants:panel.title') } as const;
  const sx = {
    width: 280,
    flexShrink: 0,
    overflowY: 'auto',
    p: 1.5,
    display: 'grid',
    gap: 2,
    alignContent: 'start',
  };
  if (!panel)
    return (
      <Paper {...frame} sx={sx}>
        <Alert severity="info">{t('variants:panel.unreadable')}</Alert>
      </Paper>
    );

  // From the address itself: a second change may come before the first has been drawn.
  const latest = () => readPanel(new URLSearchParams(location.search).get('filter') ?? '') ?? panel;
  const change = (changes: Partial<Panel>) => onApply(panelToFilter({ ...latest(), ...changes }));
  const setBound = (bound: PanelBound, value: FilterValue | undefined) =>
    change({ bounds: { ...latest().bounds, [bound]: value } });
  const number = (bound: PanelBound, isWhole = false) => (
    <NumberField
      label={t(`variants:panel.${bound}`)}
      value={panel.bounds[bound] as number | undefined}
      isWhole={isWhole}
      onChange={(value) => setBound(bound, value)}
    />
  );
  const tick = (bound: PanelBound, whenTicked: FilterValue) => (
    <Tick
      label={t(`variants:panel.${bound}`)}
      value={panel.bounds[bound] === whenTicked}
      onChange={(isTicked) => setBound(bound, isTicked ? whenTicked : undefined)}
    />
  );
  const choice = (column: PanelChoice) => (
    <ChoiceField
      type="some"
      label={columnLabel(column, language)}
      value={
        panel.choices[column]?.map(
          (value) =>
            CHOICES[column].find((each) => each.toLowerCase() === String(value).toLowerCase()) ?? value,
        ) ?? []
      }
      options={CHOICES[column].map((value) => ({
        value,
        label: formatCell({ [column]: value } as unknown as VariantRow, column, language),
      }))}
      onChange={(values) => change({ choices: { ...latest().choices, [column]: values as string[] } })}
    />
  );
  const criteria = (group: 'criteria' | 'models', all: readonly Criterion[]) => (
    <ChoiceField
      type="some"
      label={t(`variants:panel.${group}`)}
      value={panel[group]}
      options={all.map((value) => ({ value, label: t(`review:criterion.${value}`) }))}
      onChange={(values) => change({ [group]: values })}
    />
  );
  return (
    <Paper {...frame} sx={sx}>
      <Group title={t('variants:panel.genes')}>
        <ChoiceField
          type="some"
          label={t('variants:panel.lists')}
          value={panel.lists.map(
            ({ name }) => listNames.find((each) => each.toLowerCase() === name.toLowerCase()) ?? name,
          )}
          options={listNames.map((name) => ({ value: name, label: name }))}
          onChange={(names) =>
            change({
              lists: (names as string[]).map(
                (name) =>
                  panel.lists.find((list) => list.name.toLowerCase() === name.toLowerCase()) ?? { name },
              ),
            })
          }
        />
        <DraftField
          label={t('variants:panel.symbols')}
          value={panel.genes.join(', ')}
          problemOf={(text) => (/[:@]/.test(text) ? t('variants:panel.colon') : undefined)}
          onChange={(text) => change({ genes: text.split(/[\s,;]+/).filter(Boolean) })}
        />
        {panel.genes.length + panel.lists.length > 0 && (
          <ChoiceField
            label={t('variants:panel.within')}
            value={panel.within}
            options={GENE_REGIONS.map((value) => ({ value, label: t(`variants:region.${value}`) }))}
            onChange={(within) => change({ within: (within as GeneRegion | '') || undefined })}
          />
        )}
      </Group>
      <Group title={t('variants:panel.effect')}>
        <ChoiceField
          label={t('variants:panel.impact')}
          value={panel.bounds.impact as string | undefined}
          options={IMPACTS.slice(2)
            .reverse()
            .map((value) => ({ value, label: t(`terms:impact.${value.toLowerCase()}`) }))}
          onChange={(value) => setBound('impact', String(value) || undefined)}
        />
        {choice('func')}
      </Group>
      <Group title={t('variants:panel.frequency')}>
        <Pair>
          {number('gnomadGenomes')}
          {number('gnomadExomes')}
        </Pair>
        {(panel.bounds.gnomadGenomes ?? panel.bounds.gnomadExomes) !== undefined && (
          <Tick
            label={t('variants:panel.byFilteringFrequency')}
            value={panel.byFilteringFrequency}
            onChange={(byFilteringFrequency) => change({ byFilteringFrequency })}
          />
        )}
        {number('projectFreq')}
        <Tick
          label={t('variants:panel.keepPathogenic')}
          value={panel.keepPathogenic}
          onChange={(keepPathogenic) => change({ keepPathogenic })}
        />
      </Group>
      <Group title={t('variants:panel.significance')}>
        {criteria('criteria', CLINICAL_CRITERIA)}
        {choice('clinvar_CLNSIG')}
        {choice('xMD')}
        {isSomatic && (
          <ChoiceField
            label={t('variants:panel.tier')}
            value={panel.bounds.tier?.toString()}
            options={RELEVANCE_NUMERALS.slice(0, 3).map((label, at) => ({ value: String(at + 1), label }))}
            onChange={(value) => setBound('tier', Number(value) || undefined)}
          />
        )}
        {tick('inReport', true)}
      </Group>
      {!isSomatic && (
        <Group title={t('variants:panel.inheritance')}>
          {criteria('models', FAMILY_CRITERIA)}
          {choice('hz')}
        </Group>
      )}
      <Group title={t('variants:panel.quality')}>
        {number('minDepth', true)}
        <Pair>
          {number('minBalance')}
          {number('maxBalance')}
        </Pair>
        {tick('callFilter', 'PASS')}
        {tick('artifact', false)}
      </Group>
      {panel.rest.length > 0 && (
        <Group title={t('variants:panel.rest')}>
          {panel.rest.map((clause, at) => (
            <Typography
              key={at}
              variant="body2"
              sx={{ fontFamily: 'ui-monospace, monospace', overflowWrap: 'anywhere' }}
            >
              {printFilter(clause)}
            </Typography>
          ))}
        </Group>
      )}
    </Paper>
  );
}
