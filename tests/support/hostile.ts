/** Text that means something to a shell, SQL, HTML, XML, a spreadsheet, a path, a template or a terminal. */
export const HOSTILE_TEXTS = [
  `O'Brien "x"; select 1; --`,
  '<img src=x onerror=alert(1)>&amp;]]>',
  '../../up',
  '-o x',
  '=1+1',
  'two\r\nlines\tand a tab',
  '\u001B]0;title\u0007\u001B[2J\u009B1m',
  '$(x) `x` %s %_ \\',
  '{{name}} $t(core:x) $& ||',
  '__proto__',
  'constructor',
];

/** One name that is all of these at once. */
export const hostileName = (start: string) =>
  `${start}../../O'B "q" <b>&amp;</b>;--\r\nX-Own: 1\t\u001B[2J\u009B$(x) {{sample}} $& %_\\ Я`;

/** Any control character but a line feed. */
export const CONTROL = /[^\P{Cc}\n]/u;
