import { Alert, Box, Button } from '@mui/material';
import { useCallback, useRef, useState, type ReactNode } from 'react';
import { useNavigate } from 'react-router-dom';
import { ANALYSIS_METHODS, MUTATION_TYPES, TRACKS } from '../../core/analysis/kinds.js';
import type { SampleCheck } from '../../core/contract/samples.js';
import { patientLabel } from '../../core/format/waiting-sample.js';
import { refresh, useCall } from '../app/calls.js';
import { api } from '../app/client.js';
import { confirm } from '../app/dialogs.js';
import { t, useLanguage } from '../app/language.js';
import { useStore } from '../app/store.js';
import { toast } from '../app/toast.js';
import { ActionButton } from '../components/ActionMenu.js';
import ChoiceField from '../components/ChoiceField.js';
import { projectOptions } from '../components/choices.js';
import { optionsOf, type Option } from '../components/fields.js';
import { Spacer, Toolbar } from '../components/PageHeader.js';
import { Note, SmallTable, Warnings } from '../components/Section.js';
import { useSettled } from '../components/use-settled.js';
import { agreeToPrice, startAnalyses } from '../screens/samples/analysis.js';
import { corrected, warningsOf, draftFor, filesOf, problemOf, samplesOf } from './drafts.js';
import { DraftTable } from './DraftTable.js';
import { checkRequest, makeSamples } from './make-samples.js';
import { changeManager, manager, type Draft, type DraftRow } from './state.js';
import { forgetDeleted, removeFiles } from './transfer.js';

/** Reads join a patient only in a person's sight. This asks about those that the table had yet to show. */
async function agreeToJoin(checks: SampleCheck[], shown: SampleCheck[]): Promise<boolean> {
  const rows = checks.flatMap(({ name, outcome, sample }) => {
    const wasShown = shown.some((each) => each.name === name && each.sample?.id === sample?.id);
    return outcome === 'join' && sample && !wasShown ? [[name, patientLabel(sample)]] : [];
  });
  if (rows.length === 0) return true;
  const table = <SmallTable headings={[t('core:field.name'), t('web:upload.waitingSample')]} rows={rows} />;
  return confirm(t('web:upload.joinQuestion'), t('web:upload.join'), table);
}

export function SamplesStep(): ReactNode {
  useLanguage();
  const navigate = useNavigate();
  const { items, projectId, draft: saved } = useStore(manager);
  const draft = draftFor(items, saved);
  const { rows } = draft;
  const [showsIndexes, setShowsIndexes] = useState(rows.some(({ I1 }) => I1));
  const [problem, setProblem] = useState('');
  const [isWorking, setWorking] = useState(false);
  const body = useRef<HTMLDivElement>(null);
  function save(next: Draft): void {
    setProblem('');
    changeManager({ draft: next });
  }
  const editRow = useCallback((at: number, changes?: Partial<DraftRow>) => {
    const current = draftFor(manager.get().items, manager.get().draft);
    const row = current.rows[at];
    setProblem('');
    if (row) changeManager({ draft: corrected(current, row, changes) });
  }, []);

  const { settled } = useSettled(checkRequest(projectId ?? 0, draft));
  const checking = useCall(api.samples.check, settled, {
    enabled: settled.project_id > 0 && settled.samples.length > 0,
    keepsPrevious: true,
    isShownInPlace: true,
  });
  // What was said of another project's samples must not stand meanwhile.
  const [checkedProjectId, setCheckedProjectId] = useState<number>();
  if (checking.data && !checking.isPlaceholderData && checkedProjectId !== settled.project_id)
    setCheckedProjectId(settled.project_id);
  const shown = (checkedProjectId === projectId && checking.data?.results) || [];
  const count = (wanted: SampleCheck['outcome']) => shown.filter(({ outcome }) => outcome === wanted).length;
  const refusalAt = (field: string) =>
    shown.find(({ analysis_refusal }) => analysis_refusal?.field === field)?.analysis_refusal?.detail;

  /** Undefined, with the reason shown, unless every sample can be made. */
  async function acceptedChecks(project_id: number, isAnalysed: boolean): Promise<SampleCheck[] | undefined> {
    const { results } = await api.samples.check(checkRequest(project_id, draft));
    const refused = results.filter(({ outcome }) => outcome === 'refused').map(({ name }) => name);
    const hindrance = isAnalysed && results.find((each) => each.analysis_refusal)?.analysis_refusal;
    if (refused.length === 0 && !hindrance) return (await agreeToJoin(results, shown)) ? results : undefined;
    // The table takes no keys until this ends, so nobody is asked to correct it sooner.
    await refresh();
    setProblem(
      hindrance && refused.length === 0
        ? t('web:upload.cannotAnalyse', { reason: hindrance.detail })
        : t('web:upload.mendNames', { names: refused.join(', ') }),
    );
    body.current?.querySelector('.Mui-error')?.scrollIntoView({ block: 'center' });
    return undefined;
  }

  async function agreedPrice(project_id: number): Promise<number | undefined> {
    const samples = samplesOf(rows);
    const sizeOf = new Map(items.map(({ fileId, size }) => [fileId, size]));
    const sizes = [...samples.values()].map((lanes) =>
      filesOf(lanes).reduce((sum, id) => sum + (sizeOf.get(id) ?? 0), 0),
    );
    await api.files.checkSpace({ sample_sizes: sizes });
    return agreeToPrice('upload', { project_id, sizes }, [...samples.keys()]);
  }

  async function finish(isAnalysed: boolean): Promise<void> {
    const fault = projectId ? problemOf(rows) : { key: 'core:validation.project' as const, params: {} };
    setProblem(fault ? t(fault.key, fault.params) : '');
    if (fault || !projectId) return;
    if (await forgetDeleted()) return setProblem(t('web:upload.someDeleted'));
    const checks = await acceptedChecks(projectId, isAnalysed);
    const price = checks && (isAnalysed ? await agreedPrice(projectId) : 0);
    if (!checks || price === undefined) return;
    const { ids, fileIds, failures } = await makeSamples(projectId, draft, checks);
    if (isAnalysed && ids.length > 0) await startAnalyses(ids, price);
    removeFiles(fileIds);
    setProblem(failures.join('\n'));
    void refresh();
    if (failures.length > 0) return;
    if (!isAnalysed) toast.success(t('web:saved'));
    changeManager({ step: 1, view: manager.get().items.length > 0 ? 'minimised' : 'closed' });
    await navigate(`/projects/${projectId}/samples`);
  }

  function run(isAnalysed: boolean): Promise<void> {
    setWorking(true);
    return finish(isAnalysed).finally(() => setWorking(false));
  }

  const placed = new Set(filesOf(rows));
  const unplaced = items.filter(({ fileId }) => !placed.has(fileId ?? 0)).map(({ name }) => name);
  const kind = (name: 'type_vc' | 'type_hs', label: string, options: Option[]) => (
    <ChoiceField
      label={label}
      options={options}
      help={t('web:samples.asPanel')}
      error={refusalAt(name)}
      value={draft[name]}
      onChange={(value) => save({ ...draft, [name]: value || undefined })}
      sx={{ flex: 1 }}
    />
  );
  return (
    <>
      <Box inert={isWorking} sx={{ display: 'flex', gap: 1 }}>
        <ChoiceField
          label={t('core:field.project')}
          options={projectOptions}
          error={refusalAt('project_id')}
          value={projectId}
          onChange={(id) => changeManager({ projectId: Number(id) || undefined })}
          sx={{ flex: 2 }}
        />
        {kind('type_vc', t('core:field.type'), optionsOf(MUTATION_TYPES, 'core:type'))}
        {kind('type_hs', t('core:field.method'), optionsOf(ANALYSIS_METHODS, 'core:method'))}
      </Box>
      <Box
        ref={body}
        inert={isWorking}
        sx={{ flex: 1, overflowY: 'auto', display: 'grid', gap: 1, alignContent: 'start' }}
      >
        {unplaced.length > 0 && (
          <Warnings
            texts={[
              ...warningsOf(items).map(({ key, params }) => t(key, params)),
              t('web:upload.unplaced', { files: unplaced.join(', ') }),
            ]}
          />
        )}
        {count('create') < shown.length && (
          <Note>
            {t('web:upload.outcomes', {
              created: count('create'),
              joined: count('join'),
              refused: count('refused'),
            })}
          </Note>
        )}
        <DraftTable
          draft={draft}
          items={items}
          tracks={showsIndexes ? TRACKS : TRACKS.slice(0, 2)}
          checks={shown}
          onEdit={editRow}
        />
      </Box>
      {problem && (
        <Alert severity="error" sx={{ whiteSpace: 'pre-line' }}>
          {problem}
        </Alert>
      )}
      <Toolbar>
        <Button disabled={isWorking} onClick={() => changeManager({ step: 1 })}>
          {t('web:upload.back')}
        </Button>
        <Button
          disabled={isWorking}
          onClick={() => save({ ...draft, rows: [...rows, { name: '', lane: null, isCorrected: true }] })}
        >
          {t('web:upload.addRow')}
        </Button>
        {!showsIndexes && <Button onClick={() => setShowsIndexes(true)}>I1, I2</Button>}
        <Spacer />
        <ActionButton run={() => isWorking || run(false)}>{t('web:upload.createOnly')}</ActionButton>
        <ActionButton variant="contained" run={() => isWorking || run(true)}>
          {t('web:upload.createAndAnalyse')}
        </ActionButton>
      </Toolbar>
    </>
  );
}
