import assert from 'node:assert/strict';
import { mkdtemp, readFile, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa, type ResultPromise } from 'execa';
import { variantKey } from '../../src/core/variants/variant.js';
import { generateDemo, type Demo, type DemoSample } from '../../src/pipeline/demo/generate.js';

const NOBODY = 65534;
const isRoot = process.getuid?.() === 0;
/** What npm and apt need to reach their sources. Nothing else of this user's environment is passed on. */
const NETWORK_SETTING = /_proxy$|^npm_config_registry$|^NODE_EXTRA_CA_CERTS$|^SSL_CERT_/i;

export async function step<Result>(title: string, work: () => Promise<Result>): Promise<Result> {
  const start = performance.now();
  const result = await work();
  console.log(`  ${title}: ${((performance.now() - start) / 1000).toFixed(0)} s`);
  return result;
}

/** A user with an empty home folder and some synthetic reads. Under root it is `nobody`. */
export class Stranger {
  readonly sample: DemoSample;

  private constructor(
    readonly home: string,
    readonly data: Demo,
  ) {
    this.sample = data.samples[0]!;
  }

  static async arrive(): Promise<Stranger> {
    const home = await mkdtemp(join(tmpdir(), 'varya stranger '));
    const stranger = new Stranger(home, await generateDemo(join(home, 'inputs')));
    await stranger.own(home);
    return stranger;
  }

  async own(path: string): Promise<void> {
    if (isRoot) await execa('chown', ['-R', `${NOBODY}:${NOBODY}`, path]);
  }

  run(
    [program, ...args]: [string, ...string[]],
    env: Record<string, string> = {},
  ): ResultPromise<{ stdin: 'ignore' }> {
    const folders = [join(this.home, '.local/bin'), dirname(process.execPath), '/usr/bin', '/bin'];
    const network = Object.entries(process.env).filter(([name]) => NETWORK_SETTING.test(name));
    return execa(program, args, {
      stdin: 'ignore',
      cwd: this.home,
      extendEnv: false,
      env: { ...Object.fromEntries(network), HOME: this.home, PATH: folders.join(':'), ...env },
      ...(isRoot && { uid: NOBODY, gid: NOBODY }),
    });
  }

  /** The flags that name the synthetic reference's files. */
  get sources(): string[] {
    return ['--genes', this.data.genes, '--clinvar', this.data.clinvar];
  }

  requirePlanted(rows: { chrom: string; pos: number; ref: string; alt: string }[]): void {
    assert.deepEqual(rows.map(variantKey), this.sample.planted.map(variantKey));
  }

  /** The folder that `varya run` wrote has the planted variants, annotated, and a report. */
  async requireResults(out: string): Promise<void> {
    const folder = join(this.home, out, this.sample.name);
    const table = await readFile(join(folder, 'variants.tsv'), 'utf8');
    const [header = [], ...rows] = table
      .replace(/\n$/, '')
      .split('\n')
      .map((line) => line.split('\t'));
    const columns = ['chrom', 'pos', 'ref', 'alt', 'gene'] as const;
    assert.deepEqual(
      rows.map((cells) => columns.map((name) => cells[header.indexOf(name)])),
      this.sample.planted.map((variant) => columns.map((name) => String(variant[name]))),
    );
    assert.match(await readFile(join(folder, 'report.pdf'), 'latin1'), /^%PDF-/);
    assert.notEqual((await stat(folder)).uid, 0);
  }

  leave(): Promise<void> {
    return rm(this.home, { recursive: true, force: true, maxRetries: 3 });
  }
}
