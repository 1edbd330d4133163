import type { annotation } from '../../../core/contract/annotation.js';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import { translate } from '../../../core/i18n/translate.js';
import { resolveVariant } from '../../../pipeline/resolve-variant.js';
import type { Scope } from '../../laboratory/access/projects.js';
import { askedReference } from '../../laboratory/projects/reference.js';
import type { Context, ReplyOf } from '../../platform/requests/handler.js';
import { withAnnotator } from '../genes/annotators.js';

export async function resolveName(
  context: Scope & Pick<Context, 'config' | 'language'>,
  { query, ...asked }: ParsedInputOf<typeof annotation.resolve>,
): Promise<ReplyOf<typeof annotation.resolve>> {
  const { home } = context.config;
  const reference = await askedReference(context, asked);
  const { variants, warnings } = await withAnnotator(context, reference, (annotator) =>
    resolveVariant(query, annotator, home),
  );
  return {
    count: variants.length,
    results: variants.map((variant) => ({ ...variant })),
    assembly: reference.assembly,
    warnings: warnings.map((warning) => translate(context.language, warning)),
  };
}
