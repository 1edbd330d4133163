// Runs `varya tui` on the demo in tmux, and draws two of its screens as they were captured, cell by cell.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { chromium } from 'playwright-core';
import { seedDemo } from '../src/cli/demo/seed.js';
import { connectLocal } from '../src/core/node/local-server.js';
import { useLocaleFiles } from '../src/core/node/locale-files.js';
import { findBrowser } from './find-browser.js';
import { Terminal } from './tmux.js';

const COLUMNS = 118;
const [BACKGROUND, FOREGROUND] = ['#16181d', '#dcdfe4'];
/** By SGR code. */
const COLOURS: Record<string, string | undefined> = {
  31: '#ef6b73',
  32: '#8fd07a',
  33: '#e5c07b',
  35: '#d38aea',
  36: '#5ccfe6',
  90: '#7f8796',
  94: '#6cb2ff',
};

function toHtml(screen: string): string {
  let style = { color: FOREGROUND, isBold: false, isDim: false, isInverse: false };
  const plain = style;
  const apply = (code: string) => {
    if (code === '0' || code === '') style = plain;
    else if (code === '1' || code === '2' || code === '22')
      style = { ...style, isBold: code === '1', isDim: code === '2' };
    else if (code === '7' || code === '27') style = { ...style, isInverse: code === '7' };
    else if (/^[39]\d$/.test(code)) style = { ...style, color: COLOURS[code] ?? FOREGROUND };
  };
  const cell = (letter: string) => {
    const { color, isBold, isDim, isInverse } = style;
    const paint = isInverse ? `background:${color};color:${BACKGROUND}` : `color:${color}`;
    return `<i style="${paint};font-weight:${isBold ? 700 : 400};opacity:${isDim ? 0.6 : 1}">&#${letter.codePointAt(0)};</i>`;
  };
  const [first = '', ...rest] = screen.trimEnd().split('\u001B[');
  const draw = (text: string) =>
    [...text].map((letter) => (letter === '\n' ? '<br>' : cell(letter))).join('');
  return rest.reduce((html, piece) => {
    piece.slice(0, piece.indexOf('m')).split(';').forEach(apply);
    return html + draw(piece.slice(piece.indexOf('m') + 1));
  }, draw(first));
}

async function captureScreens(home: string): Promise<string[]> {
  const terminal = new Terminal();
  const env = {
    VARYA_HOME: home,
    VARYA_CONFIG_DIR: join(home, 'client'),
    VARYA_LANG: 'en',
    FORCE_COLOR: '1',
    NO_COLOR: '',
  };
  await terminal.start(`${process.execPath} ${resolve('bin/varya.js')} tui`, {
    columns: COLUMNS,
    rows: 14,
    cwd: home,
    env,
  });
  const step = async (keys: string[], shown: RegExp) => {
    await terminal.press(...keys);
    await terminal.waitFor(shown);
  };
  try {
    await terminal.waitFor(/› Demo/);
    await step(['Enter'], /› SYNTH-A/);
    await step(['jjj', 'Enter'], /c\.151G>T/);
    await step(['t'], /Father: /);
    await step(['Enter', 'jjj'], /4\/8[^]*de novo/);
    const table = await terminal.screen({ withColours: true });
    await terminal.tmux('resize-window', '-y', '26');
    await step(['p'], /alt +[→←]/);
    await step(['ffjjjjjj'], /37–/);
    return [table, await terminal.screen({ withColours: true })];
  } finally {
    await terminal.close();
  }
}

useLocaleFiles();
const home = mkdtempSync(join(tmpdir(), 'varya-picture-'));
const local = await connectLocal(home, { language: 'en', signal: new AbortController().signal });
const browser = await chromium.launch({ executablePath: findBrowser() });
try {
  await seedDemo(local.client, home);
  const screens = (await captureScreens(home)).map((screen) => `<pre>${toHtml(screen)}</pre>`);
  const page = await browser.newPage({ deviceScaleFactor: 1.5 });
  await page.setContent(`<style>
    main { display: inline-grid; gap: 8px }
    pre { margin: 0; padding: 12px; border-radius: 6px; background: ${BACKGROUND}; font: 14px/17px 'DejaVu Sans Mono', monospace }
    i { display: inline-block; width: 8px; font-style: normal }
  </style><main>${screens.join('')}</main>`);
  await page.locator('main').screenshot({ path: 'docs/images/terminal.png', omitBackground: true });
} finally {
  await browser.close();
  await local.close();
  rmSync(home, { recursive: true, maxRetries: 5 });
}
