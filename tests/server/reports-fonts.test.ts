import { execa } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import { unprintableIn } from '../../src/server/reporting/documents/fonts.js';
import { renderDocument } from '../../src/server/reporting/documents/pdf-parts.js';
import { registerClinic, sampleWith } from '../support/clinic.js';
import { bytesOf, pdfPages } from '../support/reports.js';
import { testServer } from '../support/server.js';

const WORDS = [
  ...'→ ⩾ ✓ ♂ ① 😀 ἀρχή Հայերեն ქართული Қазақша 王小明 陳 やまだ 김민준 አማርኛ'.split(' '),
  ...'क्षत्रिय কৃষ্ণ ગુજરાતી ਸਿੰਘ ଓଡିଆ கொண்டு తెలుగు ಕೃಷ್ಣ മലയാളം සිංහල น้ำ ລາວ ខ្មែរ မြန်မာ བོད'.split(' '),
];
const RIGHT_TO_LEFT = ['محمد', 'דוד', 'ދިވެހި'];

async function textOf(pdf: Buffer) {
  const { stdout } = await execa('pdftotext', ['-', '-'], { input: pdf });
  return stdout.replace(/[\u202A-\u202C]/g, '');
}

let owner, project;
beforeAll(async () => {
  const server = await testServer();
  await registerClinic(server);
  ({ owner } = server);
  project = await owner.api.projects.create({ name: 'Scripts', reference: { reference: 'clinic' } });
});

async function draftOf(name: string, patient: object) {
  const { id } = await sampleWith(owner, project, name, { '1:20:T': 'het' }, patient);
  return bytesOf(owner.api.reports.download({ id }));
}

describe('the PDF', () => {
  test('holds every script, in the footer too', async () => {
    const diagnosis = WORDS.join(' ');
    expect(await unprintableIn(`${diagnosis}\t${RIGHT_TO_LEFT.join('\r\n')}`)).toEqual([]);
    const pdf = await draftOf('all', { full_name: 'Արամ 王 محمد', diagnosis });
    const text = await textOf(pdf);
    for (const word of WORDS) expect(text).toContain(word);
    expect(text.match(/Արամ 王 محمد/g)).toHaveLength(1 + (await pdfPages(pdf)).length);
  });

  // A font can be embedded with empty glyphs, and its text is then found although the page is blank.
  test('puts ink on the page for each of them', async () => {
    const words = [...WORDS, ...RIGHT_TO_LEFT];
    const pdf = await renderDocument({ content: words.map((text) => ({ text, pageBreak: 'after' })) });
    const { stdout } = await execa('pdftoppm', ['-gray', '-r', '72', '-W', '100', '-H', '100', '-'], {
      input: pdf,
      encoding: 'latin1',
    });
    const pages = stdout.split('P5\n100 100\n255\n').slice(1);
    expect(words.filter((_, index) => !/[^\xff]/.test(pages[index] ?? ''))).toEqual([]);
  });

  test('sets right-to-left words, and the numbers among them, in their order', async () => {
    const pdf = await draftOf('order', { diagnosis: 'אאא בב 12 BRCA1 c.68del ג' });
    const { stdout } = await execa('pdftotext', ['-bbox', '-', '-'], { input: pdf });
    const leftOf = (word: string) => Number(new RegExp(`xMin="([\\d.]+)"[^>]*>${word}<`).exec(stdout)?.[1]);
    const lefts = ['ג', 'BRCA1', 'c.68del', '12', 'בב', 'אאא'].map(leftOf);
    expect(lefts).not.toContain(NaN);
    expect(lefts).toEqual(lefts.toSorted((a, b) => a - b));
  });

  test('marks in a draft what it cannot print', async () => {
    const diagnosis = 'a Ꮳ b \uE000 c \u202E d Ꮳ';
    expect(await unprintableIn(`${diagnosis}\u0001`)).toEqual(['Ꮳ', '\uE000', '\u202E', '\u0001']);
    const [page] = await pdfPages(await draftOf('marked', { diagnosis }));
    expect(page).toContain('a [U+13E3] b [U+E000] c [U+202E] d [U+13E3]');
  });
});
