import { createTheme } from '@mui/material';

/** Dense and calm. The fonts are the system's own, so that no request leaves for another host. */
export const theme = createTheme({
  cssVariables: { colorSchemeSelector: 'class' },
  colorSchemes: {
    light: {
      palette: {
        primary: { main: '#17586b' },
        warning: { main: '#9a5b00' },
        error: { main: '#c22929' },
        background: { default: '#f4f6f8' },
      },
    },
    dark: {
      palette: {
        primary: { main: '#7cc4d8' },
        error: { main: '#ff8a80', dark: '#b3261e' },
        success: { main: '#66bb6a', dark: '#2e7d32' },
        background: { default: '#11161b', paper: '#192027' },
      },
    },
  },
  motion: { reducedMotion: 'system' },
  shape: { borderRadius: 6 },
  typography: {
    fontFamily: '-apple-system, BlinkMacSystemFont, "Segoe UI", Roboto, "Liberation Sans", Arial, sans-serif',
    fontSize: 13,
    h1: { fontSize: '1.25rem', fontWeight: 600 },
    body1: { fontSize: '0.875rem' },
    button: { textTransform: 'none' },
  },
  components: {
    MuiButton: { defaultProps: { disableElevation: true } },
    MuiTextField: { defaultProps: { size: 'small' } },
    MuiChip: { defaultProps: { size: 'small', variant: 'outlined' } },
    MuiTab: { styleOverrides: { root: { minHeight: 38, minWidth: 0, padding: '6px 14px' } } },
    MuiTabs: { styleOverrides: { root: { minHeight: 38, flexShrink: 0 } } },
    MuiAlert: { styleOverrides: { root: { flexShrink: 0 } } },
    MuiLink: { defaultProps: { underline: 'hover' } },
  },
});
