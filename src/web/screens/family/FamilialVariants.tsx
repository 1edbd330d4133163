import Alert from '@mui/material/Alert';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import Link from '@mui/material/Link';
import TextField from '@mui/material/TextField';
import { useState, type ReactNode } from 'react';
import { Link as RouterLink } from 'react-router-dom';
import type { VariantAnswer } from '../../../core/contract/cascade.js';
import type { Sample } from '../../../core/contract/samples.js';
import { wordAnswer } from '../../../core/format/variant-answer.js';
import { change, useCall } from '../../app/calls.js';
import { api } from '../../app/client.js';
import { useLanguage } from '../../app/language.js';
import { ActionButton } from '../../components/ActionMenu.js';
import { Loaded, Note, Section } from '../../components/Section.js';
import { variantPath } from '../../components/route-objects.js';

const SEVERITIES = { present: 'error', absent: 'success', not_assessable: 'warning' } as const;

function Answer({ sample, answer }: { sample: Sample; answer: VariantAnswer }): ReactNode {
  const { t, language } = useLanguage();
  const { variant, state, ground } = wordAnswer(answer, language);
  const { id, familial_variants: seen } = sample;
  const isNamed = seen.includes(answer.asked);
  const familial_variants = isNamed ? seen.filter((each) => each !== answer.asked) : [...seen, answer.asked];
  const save = () =>
    change(
      () => api.samples.update({ id, familial_variants, was: { familial_variants: seen } }),
      t('web:saved'),
    );
  return (
    <Alert
      role="status"
      severity={SEVERITIES[answer.state]}
      sx={{ overflowWrap: 'anywhere' }}
      action={
        sample.status === 'open' && (
          <ActionButton size="small" color="inherit" run={save} sx={{ whiteSpace: 'nowrap' }}>
            {t(isNamed ? 'family:referral.remove' : 'family:referral.add')}
          </ActionButton>
        )
      }
    >
      <Box sx={{ fontWeight: 600 }}>{`${variant}: ${state}`}</Box>
      {ground}{' '}
      {answer.call && (
        <Link
          component={RouterLink}
          to={variantPath(sample, answer.call.id)}
          color="inherit"
          underline="always"
        >
          {t('family:openCall')}
        </Link>
      )}
    </Alert>
  );
}

/** Without `variant`, those of the referral. */
function Answers({ sample, variant }: { sample: Sample; variant?: string }): ReactNode {
  const query = useCall(api.cascade.ask, { id: sample.id, variant }, { isShownInPlace: true });
  return (
    <Loaded query={query}>
      {({ results }) =>
        results.map((answer) => <Answer key={answer.asked} sample={sample} answer={answer} />)
      }
    </Loaded>
  );
}

export function FamilialVariants({ sample }: { sample: Sample }): ReactNode {
  const { t } = useLanguage();
  const [typed, setTyped] = useState('');
  const [asked, setAsked] = useState('');
  const reported = useCall(api.cascade.reported, { id: sample.id }).data?.results ?? [];
  return (
    <>
      <Section title={t('family:referral.title')}>
        {sample.familial_variants.length > 0 ? (
          <Answers sample={sample} />
        ) : (
          <Note>{t('family:referral.none')}</Note>
        )}
      </Section>
      <Section title={t('family:ask.title')}>
        <Box
          component="form"
          sx={{ display: 'flex', gap: 1, alignItems: 'flex-start' }}
          onSubmit={(event) => {
            event.preventDefault();
            setAsked(typed.trim());
          }}
        >
          <TextField
            fullWidth
            label={t('family:ask.variant')}
            helperText={t('family:ask.help')}
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
          <Button type="submit" variant="outlined">
            {t('family:ask.action')}
          </Button>
        </Box>
        {reported.map(({ key, name, relatives }) => (
          <Box key={key} sx={{ typography: 'body2' }}>
            <Link component="button" sx={{ verticalAlign: 'baseline' }} onClick={() => setAsked(key)}>
              {name}
            </Link>
            {` · ${t('family:ask.reportedIn', { names: relatives.join(', ') })}`}
          </Box>
        ))}
        {asked && <Answers sample={sample} variant={asked} />}
      </Section>
    </>
  );
}
