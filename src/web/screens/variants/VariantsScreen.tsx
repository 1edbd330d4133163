import FilterListIcon from '@mui/icons-material/FilterList';
import { Alert, Box, Button, Typography } from '@mui/material';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { useLocation, useNavigate } from 'react-router-dom';
import { LIMITS } from '../../../core/contract/limits.js';
import type { Sample } from '../../../core/contract/samples.js';
import { STRUCTURAL } from '../../../core/findings/structural.js';
import { formatNumber } from '../../../core/format/values.js';
import { columnOf, RANK_COLUMNS } from '../../../core/format/variant-cell.js';
import { ApiError } from '../../../core/sdk/errors.js';
import { COLUMN_KEYS } from '../../../core/variants/columns.js';
import type { VariantRow } from '../../../core/variants/variant.js';
import { askAhead, useCall } from '../../app/calls.js';
import { api } from '../../app/client.js';
import { useLanguage } from '../../app/language.js';
import { showError } from '../../app/toast.js';
import { ActionButton, ActionMenu } from '../../components/ActionMenu.js';
import ChoiceField from '../../components/ChoiceField.js';
import { DataTable } from '../../components/DataTable.js';
import { optionsOf } from '../../components/fields.js';
import { useListState } from '../../components/list-state.js';
import { Spacer, Toolbar } from '../../components/PageHeader.js';
import { variantPath } from '../../components/route-objects.js';
import { Note, Warnings } from '../../components/Section.js';
import { Toggle } from '../../components/Toggle.js';
import { SampleFrame } from '../samples/SampleFrame.js';
import { ClauseCounts } from './ClauseCounts.js';
import { chooseColumns } from './ColumnChooser.js';
import { classify } from './decisions.js';
import { FILTER_FIELD_ID, FilterField } from './FilterField.js';
import { FilterPanel } from './FilterPanel.js';
import { toggleInReport } from './in-report.js';
import { rememberPlace } from './last-place.js';
import { orderingOf, useLayout, usualColumns, withAdded, type Layout, familyColumns } from './layout.js';
import { useForeignLists } from './pinned-lists.js';
import { ReviewKeys } from './review-keys.js';
import { Statistics } from './Statistics.js';
import { exportActions, presetActions } from './table-actions.js';
import { useCursor } from './use-cursor.js';
import { variantColumns } from './variant-columns.js';

const VIEWS = ['table', 'trio', 'rank', 'statistics'] as const;
const PANEL_KEY = 'varya.filterPanel';
/** An answer that came before the screen was drawn is not asked for again. */
const JUST_ASKED_MS = 1000;
const NOT_COLUMNS = ['id', 'kept_as', 'in_report'];

function Variants({
  sample,
  layout,
  onLayout,
}: {
  sample: Sample;
  layout: Layout;
  onLayout(layout: Layout): void;
}): ReactNode {
  const { t, language } = useLanguage();
  const navigate = useNavigate();
  const { search } = useLocation();
  const list = useListState();
  const [hasPanel, setPanel] = useState(localStorage.getItem(PANEL_KEY) !== 'closed');
  const view = VIEWS.find((each) => each === list.text('view')) ?? 'table';
  const filter = list.text('filter');
  const asked = { filter, ordering: orderingOf(list) };
  const isOpen = sample.status === 'open';

  const family = useCall(api.families.get, { id: sample.id }, { enabled: view === 'trio' }).data;
  const trio = familyColumns(family?.relatives);
  const usual = usualColumns(sample);
  const chosen = layout.shown ?? usual;
  const added = [
    ...(view === 'trio' ? trio : view === 'rank' ? RANK_COLUMNS : []),
    ...(filter.includes('compound_het') ? ['compound_het'] : []),
  ];
  const shownText = withAdded(chosen, added).join();
  const shown = shownText.split(',');
  const reads = (origin: string) => shown.some((key) => columnOf(key)?.origin === origin);
  const input = {
    sample_id: sample.id,
    ...asked,
    page: list.page,
    page_size: list.page_size,
    calc_project_freq: reads('cohort'),
    with_rank: reads('rank'),
  };
  const query = useCall(api.variants.list, input, {
    keepsPrevious: true,
    isShownInPlace: true,
    staleTime: JUST_ASKED_MS,
  });
  const visibleLists = useCall(api.geneLists.list, { page_size: LIMITS.pageSize }).data?.results ?? [];
  const geneLists = visibleLists.filter((each) => each.is_own || each.public);
  const listNames = [...new Set(geneLists.map(({ name }) => name))];
  const presets = useCall(api.presets.list, { type_vc: sample.type_vc }).data?.results ?? [];
  const answered = query.error || query.isPlaceholderData ? undefined : query.data;
  const lacksList = query.error instanceof ApiError && query.error.code?.startsWith('review:geneList.');
  const foreignLists = useForeignLists(list, lacksList ? null : answered?.gene_lists, geneLists);
  const found = query.error || foreignLists.length > 0 ? undefined : query.data;
  const { grid, current, point, step } = useCursor(sample.id, query, list);
  useEffect(() => rememberPlace(sample.id, { search }), [sample.id, search]);
  const rows = found?.results ?? [];
  const preset = presets.findLast((each) => each.filter === filter);

  // Rows that wait to be replaced keep their links, and so are not drawn again meanwhile.
  const [rowsSearch, setRowsSearch] = useState(search);
  if (!query.isPlaceholderData && rowsSearch !== search) setRowsSearch(search);

  const { id, project_id } = sample;
  const hasEvents = found?.results.some(({ kind }) => kind === STRUCTURAL.name) ?? false;
  const columns = useMemo(
    () =>
      variantColumns(shownText.split(','), {
        language,
        widths: layout.widths,
        hasEvents,
        pathOf: (row) => variantPath({ id, project_id }, row.id) + rowsSearch,
        include: isOpen ? (row) => void toggleInReport({ id }, row) : undefined,
      }),
    [shownText, language, layout.widths, hasEvents, id, project_id, isOpen, rowsSearch],
  );
  function apply(next: string) {
    askAhead(api.variants.list, { ...input, filter: next, page: 1 }, language);
    list.set({ filter: next });
  }
  const togglePanel = () => (
    localStorage.setItem(PANEL_KEY, hasPanel ? 'closed' : 'open'),
    setPanel(!hasPanel)
  );
  const open = (row: VariantRow, tab = '') => void navigate(variantPath(sample, row.id) + tab + search);
  const choose = async () => {
    const all = [...new Set([...COLUMN_KEYS, ...Object.keys(rows[0] ?? {})])].filter(
      (key) => !NOT_COLUMNS.includes(key),
    );
    const next = await chooseColumns({ all, shown: chosen, usual });
    if (next) onLayout({ ...layout, shown: next });
  };
  return (
    <>
      <ReviewKeys
        actions={{
          next: () => step(1),
          previous: () => step(-1),
          open: () => current && open(current),
          reads: () => current && open(current, '/igv'),
          include: () => current && void toggleInReport(sample, current),
          classify: () => current && void classify(sample, current).catch(showError),
          filter: () => document.getElementById(FILTER_FIELD_ID)?.focus(),
          panel: togglePanel,
        }}
      />
      <Box sx={{ display: 'flex', gap: 1, mt: 0.5, flexShrink: 0 }}>
        <Button
          startIcon={<FilterListIcon />}
          aria-pressed={hasPanel}
          onClick={togglePanel}
          sx={{ flexShrink: 0 }}
        >
          {t('variants:panel.title')}
        </Button>
        <ChoiceField
          label={t('variants:presets.one')}
          options={presets.map(({ name }, at) => ({ value: at + 1, label: name }))}
          value={preset ? presets.indexOf(preset) + 1 : ''}
          onChange={(value) =>
            list.set({
              filter: presets[Number(value) - 1]?.filter,
              ordering: presets[Number(value) - 1]?.ordering.join(),
            })
          }
          sx={{ width: 230, flexShrink: 0, bgcolor: 'background.paper' }}
        />
        <FilterField
          filter={filter}
          listNames={listNames}
          isWrong={query.isError && filter !== ''}
          onApply={apply}
        />
        <ActionMenu
          isCompact
          label={t('variants:presets.manage')}
          actions={presetActions(sample, asked, preset)}
        />
      </Box>
      <Box sx={{ flex: 1, minHeight: 300, display: 'flex', gap: 1 }}>
        {hasPanel && (
          <FilterPanel
            filter={filter}
            listNames={listNames}
            isSomatic={sample.type_vc === 'somat'}
            onApply={apply}
          />
        )}
        <Box sx={{ flex: 1, minWidth: 0, display: 'flex', flexDirection: 'column', gap: 0.75 }}>
          <Toolbar>
            <Toggle
              label={t('web:samples.view.title')}
              options={optionsOf(VIEWS, 'variants:view')}
              value={view}
              onChange={(next) => list.set({ view: next, ...(next === 'rank' && { ordering: undefined }) })}
            />
            {found && (
              <Typography role="status">
                {t('variants:count', {
                  shown: formatNumber(found.count, language),
                  all: formatNumber(found.total, language),
                })}
              </Typography>
            )}
            <Note>{found?.gene_lists.map((used) => t('variants:listUsed', used)).join(' ')}</Note>
            <Spacer />
            <Note>{t('variants:keys.hint')}</Note>
            <ActionButton run={choose}>{t('variants:columns.title')}</ActionButton>
            {found && (
              <ActionMenu
                label={t('web:export.action')}
                actions={exportActions(sample, asked, shown, found)}
              />
            )}
          </Toolbar>
          {preset?.description && <Note>{preset.description}</Note>}
          {found && (
            <ClauseCounts sampleId={id} filter={filter} isReady={!query.isFetching} onApply={apply} />
          )}
          <Warnings
            texts={[
              ...(found?.warnings ?? []),
              ...(view === 'trio' && family
                ? [...family.warnings, family.relatives.length === 0 && t('variants:noRelatives')]
                : []),
            ]}
          />
          {foreignLists.length > 0 ? (
            <Alert
              severity="warning"
              action={
                !lacksList && (
                  <Button color="inherit" onClick={() => list.set({ lists: undefined })}>
                    {t('variants:foreignLists.useOwn')}
                  </Button>
                )
              }
            >
              {t('variants:foreignLists.text', { names: foreignLists.join(', ') })}
            </Alert>
          ) : view === 'statistics' ? (
            <Statistics sampleId={id} filter={filter} />
          ) : (
            <DataTable
              label={t('core:field.variants')}
              columns={columns}
              query={query}
              list={list}
              empty={t(filter ? 'variants:nonePass' : 'variants:empty')}
              grid={{
                apiRef: grid,
                rowSelectionModel: { type: 'include', ids: new Set(current ? [current.id] : []) },
                onCellClick: ({ row }: { row: VariantRow }) => point(row),
                onCellKeyDown: ({ row }: { row: VariantRow }, { key }) =>
                  /^Arrow(Up|Down)$/.test(key) &&
                  point(rows[rows.indexOf(row) + (key === 'ArrowUp' ? -1 : 1)] ?? row),
                onRowDoubleClick: ({ row }) => open(row as VariantRow),
                onColumnWidthChange: ({ colDef, width }) =>
                  onLayout({ ...layout, widths: { ...layout.widths, [colDef.field]: width } }),
              }}
            />
          )}
        </Box>
      </Box>
    </>
  );
}

function WithLayout({ sample }: { sample: Sample }): ReactNode {
  const [layout, onLayout] = useLayout(sample);
  return layout && <Variants sample={sample} layout={layout} onLayout={onLayout} />;
}

export const VariantsScreen = (): ReactNode => (
  <SampleFrame tab="variants">{(sample) => <WithLayout sample={sample} />}</SampleFrame>
);
