import { Command } from 'commander';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { breakingChanges } from '../../scripts/compatibility/breaking-changes.js';
import { readRecorded, recordedVersions } from '../../scripts/compatibility/releases.js';
import {
  apiBreaks,
  cliBreaks,
  cliSurface,
  describeCommand,
  sdkBreaks,
  sdkSurface,
} from '../../scripts/compatibility/surface.js';
import { VERSION } from '../../src/core/node/package.js';
import { openApiDocument } from '../../src/server/integrations/system/openapi.js';

const ADVICE = 'Undo this, or, if that version is not released yet, run npm run record:release';
/** Each has its upgrade step in CHANGELOG.md. */
const MEANT = [
  /^Request > GET \/api\/files\/exports\/{id}\/download\/ > access has lost the value "signed"$/,
  /^Request > POST \S+\/close\/ > application\/json > anyway is gone$/,
  /^Request > PUT \S+\/report\/findings\/{finding_id}\/ > application\/json > \w+ has another default$/,
];
const document = () => JSON.parse(JSON.stringify(openApiDocument()));

it('this version is recorded (npm run record:release)', () => {
  expect(recordedVersions()).toContain(VERSION);
});

describe.each(recordedVersions())('what was written for Varya %s still works with', (version) => {
  it('the commands and flags', async () => {
    expect(cliBreaks(readRecorded(version, 'cli.json'), await cliSurface()), ADVICE).toEqual([]);
  });

  it('the API', () => {
    const breaks = apiBreaks(readRecorded(version, 'openapi.json'), document());
    expect(
      breaks.filter((each) => !MEANT.some((meant) => meant.test(each))),
      ADVICE,
    ).toEqual([]);
  });

  it("the SDK's exports", () => {
    expect(sdkBreaks(readRecorded(version, 'sdk.json'), sdkSurface()), ADVICE).toEqual([]);
  });
});

describe('the comparison', () => {
  const text = z.string();
  it.each([
    ['input', text, text.nullable(), []],
    ['input', z.int(), z.number(), []],
    ['input', z.enum(['a']), z.enum(['a', 'b']), []],
    ['input', z.object({}), z.object({ a: text.optional() }), []],
    ['input', z.object({}), z.object({ a: text }), ['x > a is now required']],
    ['input', text.nullable(), text, ['x no longer takes null']],
    ['input', text.max(9), text.max(8), ['x has a tighter maxLength']],
    ['input', text, z.enum(['a']), ['x has a tighter enum']],
    ['input', text.default('a'), text.default('b'), ['x has another default']],
    ['input', z.array(z.enum(['a', 'b'])), z.array(z.enum(['a'])), ['x[] has lost the value "b"']],
    ['output', text.nullable(), text, []],
    ['output', z.enum(['a']), z.enum(['a', 'b']), []],
    ['output', z.object({ a: text }), z.object({ a: text, b: text }), []],
    ['output', z.object({ a: text }), z.object({ b: text }), ['x > a is gone']],
    ['output', z.object({ a: text }), z.object({ a: text.optional() }), ['x > a may now be absent']],
    ['output', text, text.nullable(), ['x may now be null']],
    ['output', z.record(text, z.int()), z.record(text, text), ['x[] may now be string']],
  ])('judges a change of %s %#', (io, was, now, expected) => {
    expect(breakingChanges(z.toJSONSchema(was, { io }), z.toJSONSchema(now, { io }), io, 'x')).toEqual(
      expected,
    );
  });

  it.each([
    [(run) => run.argument('[files...]').option('-o, --out <dir>').option('--new'), []],
    [(run) => run.argument('<file>').option('--out <dir>'), ['-o is gone']],
    [
      (run) => run.argument('<file>').option('-o, --out'),
      ['--out no longer takes string', '-o no longer takes string'],
    ],
    [(run) => run.argument('<file>').requiredOption('-o, --out <dir>'), ['--out is now required']],
    [
      (run) => run.argument('<file>').argument('<more>').option('-o, --out <dir>'),
      ['argument 2 is now required'],
    ],
  ])('judges a change of a command %#', (declare, expected) => {
    const was = describeCommand(new Command().argument('<file>').option('-o, --out <dir>'));
    expect(cliBreaks({ run: was }, { run: describeCommand(declare(new Command())) })).toEqual(
      expected.map((change) => `CLI > run > ${change}`),
    );
  });

  it('sees a lost call, role, field and SDK name in the real API', () => {
    const changed = document();
    const sample = changed.paths['/api/samples/samples/{id}/'].get;
    delete changed.paths['/api/health/'];
    delete sample.responses[200].content['application/json'].schema.properties.name;
    sample['x-access'] = sample['x-access'].filter((role) => role !== 'user');
    sample.operationId = 'samples.fetch';
    expect(apiBreaks(document(), changed)).toEqual([
      'Request > GET /api/samples/samples/{id}/ > operationId has lost the value "samples.get"',
      'Request > GET /api/samples/samples/{id}/ > access has lost the value "user"',
      'Request > GET /api/health/ is gone',
      'Reply > GET /api/samples/samples/{id}/ > application/json > name is gone',
      'Reply > GET /api/health/ is gone',
    ]);
  });

  it('sees a lost export and a lost method of the SDK', () => {
    const was = readRecorded(VERSION, 'sdk.json');
    const { 'varya/node: fileSource': _, ...now } = structuredClone(was);
    delete now['varya: VaryaClient'].properties.login;
    expect(sdkBreaks(was, now)).toEqual([
      'SDK > varya: VaryaClient > login is gone',
      'SDK > varya/node: fileSource is gone',
    ]);
  });
});
