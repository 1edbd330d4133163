import type { Sample } from '../../core/contract/samples.js';
import { suggestedByPoints } from '../../core/format/worksheet.js';
import { pointSteps, printPoints } from '../../core/variants/cnv-criteria.js';
import type { VariantRow } from '../../core/variants/variant.js';
import type { Environment } from '../environment.js';

/** A reviewer's own points for one line of a loss's or a gain's worksheet. */
export async function givePoints(
  environment: Environment,
  { id }: Sample,
  variant: VariantRow,
): Promise<string | undefined> {
  const { client, t, language, choose, ask } = environment;
  const request = { id, variant_id: variant.id };
  const { cnv } = await client.api.classification.get(request);
  if (!cnv) return undefined;
  const line = await choose({
    title: suggestedByPoints(cnv, language),
    choices: cnv.criteria.map((value) => {
      const { score } = value.decided ?? value.suggested;
      return {
        value,
        label: `${value.code} ${score === null ? '' : printPoints(score)}`,
        detail: value.title,
      };
    }),
  });
  if (!line) return undefined;
  const { code, decided } = line;
  const score = await choose<number | null>({
    title: `${code}: ${line.title}`,
    choices: [
      { value: null, label: t('acmg:cnv.asSuggested'), detail: line.suggested.evidence },
      ...pointSteps(line).map((value) => ({ value, label: printPoints(value) })),
    ],
    initial: decided?.score ?? line.suggested.score,
  });
  if (score === undefined) return undefined;
  const comment = score === null ? '' : await ask({ prompt: t('acmg:cnv.why'), initial: decided?.comment });
  if (comment === undefined) return undefined;
  const criteria = [{ code, score: score ?? undefined, comment }];
  await client.api.classification.decide({ ...request, criteria, was: { [code]: decided } });
  return t('tui:saved');
}
