import { constants, existsSync } from 'node:fs';
import { access, statfs } from 'node:fs/promises';
import { dirname } from 'node:path';
import { isDemoReference } from '../../core/analysis/reference.js';
import { formatBytes } from '../../core/format/values.js';
import type { Context } from '../context.js';
import { say, type Finding } from './finding.js';

const GB = 1024 ** 3;
/** Under the first nothing can be analysed. GRCh38 with its indexes and a few exomes fill the second. */
const LEAST_FREE_BYTES = { fail: GB, warn: 50 * GB };

export async function checkPrograms({ signal }: Context): Promise<Finding[]> {
  const [{ programVersion, REQUIRED_PROGRAMS }, { findProgram }, { installCommand }] = await Promise.all([
    import('../../pipeline/programs/catalogue.js'),
    import('../../pipeline/programs/locate.js'),
    import('../../pipeline/programs/setup.js'),
  ]);
  const { isTooOld, LEAST_VERSIONS } = await import('../../pipeline/programs/versions.js');
  return Promise.all(
    REQUIRED_PROGRAMS.map(async (name): Promise<Finding> => {
      const area = 'programs';
      const path = findProgram(name);
      if (!path)
        return {
          area,
          status: 'fail',
          detail: say('program.missing', { name }),
          remedy: say('program.setup'),
        };
      const version = await programVersion(name, signal);
      if (version && isTooOld(name, version)) {
        const detail = say('program.tooOld', { name, version, path, least: LEAST_VERSIONS[name] });
        return { area, status: 'fail', detail, remedy: say('program.setup') };
      }
      if (version) return { area, status: 'ok', detail: say('program.found', { name, version, path }) };
      const remedy = say('program.reinstall', { command: installCommand([name]) });
      return { area, status: 'fail', detail: say('program.broken', { path }), remedy };
    }),
  );
}

export async function checkReferences({ home }: Context): Promise<Finding[]> {
  const { describeReferences } = await import('../../pipeline/references/describe.js');
  const references = (await describeReferences(home)).filter(({ name }) => !isDemoReference(name));
  const area = 'references';
  if (references.length === 0)
    return [{ area, status: 'warn', detail: say('reference.none'), remedy: say('reference.fetch') }];
  return references.map(({ name, parts, problem }): Finding => {
    if (problem)
      return {
        area,
        status: 'fail',
        detail: say('reference.broken', { name, problem }),
        remedy: say('reference.restore', { name }),
      };
    const names = parts.map(({ part }) => part);
    const lacking = ['genes', 'clinvar'].filter((kind) => !names.includes(kind)).join(', ');
    if (lacking)
      return {
        area,
        status: 'warn',
        detail: say('reference.lacks', { name, lacking }),
        remedy: say('reference.add'),
      };
    return { area, status: 'ok', detail: say('reference.found', { name, parts: names.join(', ') }) };
  });
}

export async function checkDisk({ home, language }: Context): Promise<Finding[]> {
  const area = 'disk';
  let folder = home;
  while (!existsSync(folder)) folder = dirname(folder);
  if (
    !(await access(folder, constants.W_OK | constants.X_OK).then(
      () => true,
      () => false,
    ))
  )
    return [{ area, status: 'fail', detail: say('disk.readOnly', { folder }), remedy: say('disk.allow') }];
  const { bavail, bsize } = await statfs(folder);
  const status =
    (['fail', 'warn'] as const).find((level) => bavail * bsize < LEAST_FREE_BYTES[level]) ?? 'ok';
  const detail = say('disk.free', { home, free: formatBytes(bavail * bsize, language) });
  return [{ area, status, detail, ...(status !== 'ok' && { remedy: say('disk.makeRoom') }) }];
}
