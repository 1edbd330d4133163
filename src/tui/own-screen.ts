/** The terminal's alternate screen, which leaves the shell's own as it was. */
export const ENTER_OWN_SCREEN = '\u001B[?1049h\u001B[H';
export const LEAVE_OWN_SCREEN = '\u001B[?1049l\u001B[?25h';
export const HIDE_CURSOR = '\u001B[?25l';
