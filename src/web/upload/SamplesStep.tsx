import CloseIcon from '@mui/icons-material/Close';
import { Alert, Box, Button, IconButton, NativeSelect, TextField } from '@mui/material';
import { useState, type ReactNode } from 'react';
import { useNavigate } from 'react-router-dom';
import {
  ANALYSIS_METHODS,
  MUTATION_TYPES,
  TRACKS,
  type AnalysisMethod,
  type MutationType,
} from '../../core/analysis/kinds.js';
import { describeError } from '../../core/sdk/errors.js';
import { refresh } from '../app/calls.js';
import { api } from '../app/client.js';
import { useLanguage } from '../app/language.js';
import { useStore } from '../app/store.js';
import { toast } from '../app/toast.js';
import { ActionButton } from '../components/ActionMenu.js';
import ChoiceField from '../components/ChoiceField.js';
import { projectOptions } from '../components/choices.js';
import { optionsOf } from '../components/fields.js';
import { Spacer, Toolbar } from '../components/PageHeader.js';
import { SmallTable, Warnings } from '../components/Section.js';
import { agreeToPrice, startAnalyses } from '../screens/samples/analysis.js';
import { draftRows, filesOf, problemOf, samplesOf, type DraftRow } from './drafts.js';
import { changeManager, manager } from './state.js';
import { removeItems } from './transfer.js';

export function SamplesStep(): ReactNode {
  const { t, language } = useLanguage();
  const navigate = useNavigate();
  const { items, projectId } = useStore(manager);
  const [grouped] = useState(() => draftRows(items));
  const [rows, setRows] = useState(grouped.rows);
  const [kinds, setKinds] = useState<{ type_vc?: MutationType; type_hs?: AnalysisMethod }>({});
  const [showsIndexes, setShowsIndexes] = useState(rows.some(({ I1 }) => I1));
  const [problem, setProblem] = useState('');
  const edit = (row: DraftRow, changes: Partial<DraftRow>) =>
    setRows(rows.map((each) => (each === row ? { ...each, ...changes } : each)));
  const itemsOf = (some: DraftRow[]) => items.filter(({ fileId }) => filesOf(some).includes(fileId ?? 0));
  const unplaced = items.filter((item) => !itemsOf(rows).includes(item));

  /** A sample that was made leaves the table at once, so that trying again after a failure makes no second one. */
  async function create(project_id: number): Promise<number[]> {
    const made: number[] = [];
    const failures: string[] = [];
    for (const [name, lanes] of samplesOf(rows)) {
      try {
        const read_sets = lanes.map(({ name: _, R1 = 0, ...others }) => ({ ...others, R1 }));
        made.push((await api.samples.create({ project_id, name, read_sets, ...kinds })).id);
        setRows((left) => left.filter((row) => !lanes.includes(row)));
        removeItems(itemsOf(lanes).map(({ key }) => key));
      } catch (error) {
        failures.push(`${name}: ${describeError(error, language)}`);
      }
    }
    setProblem(failures.join('\n'));
    return made;
  }

  async function finish(isAnalysed: boolean): Promise<void> {
    const fault = projectId ? problemOf(rows) : { key: 'core:validation.project' as const, params: {} };
    setProblem(fault ? t(fault.key, fault.params) : '');
    if (fault || !projectId) return;
    const samples = [...samplesOf(rows)];
    const sizes = samples.map(([, lanes]) => itemsOf(lanes).reduce((sum, { size }) => sum + size, 0));
    const price = isAnalysed
      ? await agreeToPrice(
          'upload',
          { project_id: projectId, sizes },
          samples.map(([name]) => name),
        )
      : 0;
    if (price === undefined) return;
    const made = await create(projectId);
    if (isAnalysed && made.length > 0) await startAnalyses(made, price);
    void refresh();
    if (made.length < samples.length) return;
    if (!isAnalysed) toast.success(t('web:saved'));
    changeManager({ step: 1, view: manager.get().items.length > 0 ? 'minimised' : 'closed' });
    await navigate(`/projects/${projectId}/samples`);
  }

  const tracks = showsIndexes ? TRACKS : TRACKS.slice(0, 2);
  const cellsOf = (row: DraftRow) => [
    <TextField
      variant="standard"
      value={row.name}
      onChange={({ target }) => edit(row, { name: target.value })}
      slotProps={{ htmlInput: { 'aria-label': t('core:field.sample') } }}
      sx={{ minWidth: 150 }}
    />,
    row.lane,
    ...tracks.map((track) => (
      <NativeSelect
        fullWidth
        value={row[track] ?? ''}
        onChange={({ target }) => edit(row, { [track]: Number(target.value) || undefined })}
        inputProps={{ 'aria-label': `${row.name} ${track}` }}
        sx={{ typography: 'body2' }}
      >
        <option value="">—</option>
        {items.map(({ key, name, folder, fileId }) => (
          <option key={key} value={fileId}>
            {folder ? `${name} (${folder})` : name}
          </option>
        ))}
      </NativeSelect>
    )),
    <IconButton
      size="small"
      title={t('web:delete')}
      onClick={() => setRows(rows.filter((each) => each !== row))}
    >
      <CloseIcon fontSize="small" />
    </IconButton>,
  ];
  const kind = (name: 'type_vc' | 'type_hs', label: string, options: ReturnType<typeof optionsOf>) => (
    <ChoiceField
      {...{ label, options }}
      help={t('web:samples.asPanel')}
      value={kinds[name]}
      onChange={(value) => setKinds({ ...kinds, [name]: value || undefined })}
      sx={{ flex: 1 }}
    />
  );
  return (
    <>
      <Box sx={{ display: 'flex', gap: 1 }}>
        <ChoiceField
          label={t('core:field.project')}
          options={projectOptions}
          value={projectId}
          onChange={(id) => changeManager({ projectId: Number(id) || undefined })}
          sx={{ flex: 2 }}
        />
        {kind('type_vc', t('core:field.type'), optionsOf(MUTATION_TYPES, 'core:type'))}
        {kind('type_hs', t('core:field.method'), optionsOf(ANALYSIS_METHODS, 'core:method'))}
      </Box>
      <Box sx={{ flex: 1, overflowY: 'auto', display: 'grid', gap: 1, alignContent: 'start' }}>
        <Warnings
          texts={
            unplaced.length > 0
              ? [
                  ...grouped.doubts.map(({ key, params }) => t(key, params)),
                  t('web:upload.unplaced', { files: unplaced.map(({ name }) => name).join(', ') }),
                ]
              : []
          }
        />
        <SmallTable
          headings={[t('core:field.sample'), t('web:upload.lane'), ...tracks, t('web:delete')]}
          rows={rows.map(cellsOf)}
        />
      </Box>
      {problem && (
        <Alert severity="error" sx={{ whiteSpace: 'pre-line' }}>
          {problem}
        </Alert>
      )}
      <Toolbar>
        <Button onClick={() => changeManager({ step: 1 })}>{t('web:upload.back')}</Button>
        <Button onClick={() => setRows([...rows, { name: '', lane: null }])}>{t('web:upload.addRow')}</Button>
        {!showsIndexes && <Button onClick={() => setShowsIndexes(true)}>I1, I2</Button>}
        <Spacer />
        <ActionButton run={() => finish(false)}>{t('web:upload.createOnly')}</ActionButton>
        <ActionButton variant="contained" run={() => finish(true)}>
          {t('web:upload.createAndAnalyse')}
        </ActionButton>
      </Toolbar>
    </>
  );
}
