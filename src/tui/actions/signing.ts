// What can be done from the check before signing.
import { CONSENTS } from '../../core/contract/patient.js';
import { CONFIRMATIONS, remarksSchema, type Remarks } from '../../core/contract/reports.js';
import type { Sample } from '../../core/contract/samples.js';
import {
  outcomeSchema,
  type DraftCheck,
  type DraftPoint,
  type Outcome,
} from '../../core/contract/signing.js';
import { VaryaError } from '../../core/errors.js';
import { describeSigner, describeSigning, stateOf } from '../../core/format/signing.js';
import { EMPTY_VALUE } from '../../core/format/values.js';
import { getVariant } from '../../core/sdk/lookups.js';
import { PATHOGEN_CLASSES } from '../../core/variants/classes.js';
import { ZYGOSITIES } from '../../core/variants/columns.js';
import type { Environment } from '../environment.js';
import { editText } from './edit.js';

/** `check` is the draft on the screen. It gives the sentence to show, or nothing if the person has backed out. */
export type SigningAction = (
  environment: Environment,
  sample: Sample,
  check: DraftCheck,
) => Promise<string | void>;

export const addFinding: SigningAction = async ({ client, t, ask, choose }, { id }) => {
  const method = await ask({ prompt: t('report:field.method') });
  const gene = method && (await ask({ prompt: t('report:field.gene') }));
  const change = gene && (await ask({ prompt: t('report:change') }));
  if (!method || !gene || !change) return undefined;
  const zygosities = [null, ...ZYGOSITIES].map((value) => ({
    value,
    label: value ? t(`report:zygosity.${value}`) : EMPTY_VALUE,
  }));
  const zygosity = await choose({ title: t('report:field.zygosity'), choices: zygosities });
  if (zygosity === undefined) return undefined;
  const classes = PATHOGEN_CLASSES.map((value) => ({ value, label: t(`mutations:class.${value}`) }));
  const pathogen_class = await choose({ title: t('report:field.classification'), choices: classes });
  if (!pathogen_class) return undefined;
  await client.api.reports.addFinding({ id, method, gene, change, zygosity, pathogen_class });
  return t('tui:saved');
};

export const sign: SigningAction = async (environment, sample, check) => {
  const { client, t, choose, confirm, back } = environment;
  const { id, name } = sample;
  if (check.is_logged_in_as)
    throw new VaryaError('signing:loggedInAs', { signer: describeSigner(check.signer, t) });
  const fits = (status: string) =>
    status === 'error' || check.fitting_statuses.some((each) => each === status);
  const choices = outcomeSchema.options.map((value) => ({
    value,
    label: t(`signing:statusName.${value}`),
    detail: fits(value) ? '' : t('signing:doesNotFit'),
  }));
  // The cursor begins here, so that an outcome is always the signer's own choice.
  const notYet = { value: undefined, label: t('tui:close.notYet') };
  const status = await choose<Outcome | undefined>({
    title: t('tui:close.title', { name }),
    choices: [notYet, ...choices],
  });
  if (!status) return undefined;
  if (status === 'positive' && check.findings.length === 0)
    return (await confirm(t('signing:anyway'))) ? addFinding(environment, sample, check) : undefined;

  const { points } = await client.api.reports.check({ id, status, is_reading: false });
  const open = points.filter(({ is_open }) => is_open);
  if (open[0])
    throw new VaryaError('signing:refused', {
      open: open.length,
      points: ` ${open[0].text} ${open[0].remedy}`,
    });
  const question = t('signing:sure', { name, status: t(`signing:statusName.${status}`) });
  if (!(await confirm([question, ...describeSigning(check, t)].join(' ')))) return undefined;
  const { report } = await client.api.reports.close({ id, status, seen: check.digest });
  back();
  const signed = t('signing:signedAs', { signer: describeSigner(check.signer, t) });
  return `${report ? t('tui:close.done', { number: report.number }) : t('tui:close.awaitsSecond')} ${signed}`;
};

async function answer(
  environment: Environment,
  { id }: Sample,
  point: DraftPoint,
  field: 'reason' | 'filled_by',
) {
  return editText(environment, {
    prompt: environment.t(field === 'reason' ? 'signing:askReason' : 'signing:askFilled'),
    field,
    isOneLine: field === 'filled_by',
    seen: point.answer?.[field] ?? '',
    save: (text, was) =>
      environment.client.api.reports.settle({ id, points: [point.id], [field]: text, was }),
  });
}

export const settle: SigningAction = async (environment, sample, check) => {
  const { client, t, choose, open } = environment;
  const choices = check.points
    .filter(({ level, variant_id }) => level === 'limitation' || (level === 'contradiction' && variant_id))
    .map((point) => ({
      value: point,
      label: t(`signing:state.${stateOf(point)}`),
      detail: point.text,
    }));
  if (choices.length === 0) return t('signing:nothingToAnswer');
  const point = await choose({ title: t('signing:heading.points'), choices });
  if (!point) return undefined;

  const { variant_id, kind } = point;
  const ways = {
    reason: point.level === 'limitation',
    filled_by: point.can_be_filled,
    show: variant_id !== null && kind !== 'no_longer_called',
    include: kind === 'variant',
    exclude: variant_id !== null && kind !== 'variant',
  };
  const offered = (Object.keys(ways) as (keyof typeof ways)[]).filter((name) => ways[name]);
  const way = await choose({
    title: `${point.text} ${point.remedy}`,
    choices: offered.map((value) => ({ value, label: t(`signing:way.${value}`) })),
  });
  if (way === 'reason' || way === 'filled_by')
    return (await answer(environment, sample, point, way)) === undefined ? undefined : t('tui:saved');
  if (!way || !variant_id) return undefined;
  if (way === 'show') {
    const variant = await getVariant(client, { sample_id: sample.id, id: variant_id });
    return open({ screen: 'variant', sample, variant });
  }
  await client.api.variants.decide({ id: sample.id, variant_id, in_report: way === 'include' });
  return t('tui:saved');
};

async function chooseRemark(
  { t, choose }: Environment,
  { name: title, diseases }: DraftCheck['findings'][number],
  remarks: Remarks,
): Promise<Partial<Remarks> | undefined> {
  const confirmations = CONFIRMATIONS.map((confirmation) => ({
    value: { confirmation },
    label: `${t('report:field.confirmation')}: ${t(`report:confirmation.${confirmation}`)}`,
    detail: confirmation === remarks.confirmation ? '✓' : '',
  }));
  const marks = (['is_carrier', 'is_secondary'] as const).map((field) => ({
    value: { [field]: !remarks[field] },
    label: `${t(`signing:item.${field}`)}: ${t(remarks[field] ? 'core:no' : 'core:yes')}`,
  }));
  const named = (
    diseases.length > 1 || remarks.disease
      ? [{ id: null, name: t('variants:decision.anyDisease') }, ...diseases]
      : []
  ).map(({ id, name }) => ({
    value: { disease: id },
    label: `${t('report:field.disease')}: ${name ?? id}`,
    detail: id === remarks.disease ? '✓' : '',
  }));
  const initial = confirmations.find(({ value }) => value.confirmation === remarks.confirmation)?.value;
  return choose<Partial<Remarks>>({ title, choices: [...confirmations, ...marks, ...named], initial });
}

export const remark: SigningAction = async (environment, { id }, check) => {
  const { client, t, choose } = environment;
  if (check.findings.length === 0) return t('signing:noFindings');
  const choices = check.findings.map((value) => ({ value, label: value.name, detail: value.remarks }));
  const finding = await choose({ title: t('signing:heading.findings'), choices });
  if (!finding) return undefined;
  const { variant_id, finding_id } = finding;
  const review = await client.api.reports.review({ id, is_reading: false });
  const was = remarksSchema.parse(
    review.variants.find((each) => each.variant_id === variant_id) ??
      review.findings.find((each) => each.id === finding_id) ??
      {},
  );
  const edit = await chooseRemark(environment, finding, was);
  if (!edit) return undefined;
  if (variant_id) await client.api.reports.remark({ id, variant_id, ...edit, was });
  else await client.api.reports.updateFinding({ id, finding_id: finding_id ?? 0, ...edit, was });
  return t('tui:saved');
};

export const recordChoice: SigningAction = async ({ client, t, choose }, { id }) => {
  const { secondary_choice: seen } = await client.api.samples.get({ id });
  const choices = CONSENTS.map((value) => ({ value, label: t(`core:consent.${value}`) }));
  const secondary_choice = await choose({
    title: t('secondary:choose'),
    choices,
    initial: seen ?? 'not_asked',
  });
  if (!secondary_choice) return undefined;
  await client.api.samples.update({ id, secondary_choice, was: { secondary_choice: seen } });
  return t('tui:saved');
};
