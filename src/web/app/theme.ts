import { createTheme } from '@mui/material';

/** Dense and calm. The fonts are the system's own, so that no request leaves for another host. */
export const theme = createTheme({
  cssVariables: true,
  colorSchemes: {
    light: {
      palette: {
        primary: { main: '#17586b' },
        warning: { main: '#9a5b00' },
        background: { default: '#f4f6f8' },
      },
    },
    dark: { palette: { primary: { main: '#7cc4d8' }, background: { default: '#11161b', paper: '#192027' } } },
  },
  shape: { borderRadius: 6 },
  typography: {
    fontFamily: 'system-ui, -apple-system, "Segoe UI", Roboto, "Liberation Sans", Arial, sans-serif',
    fontSize: 13,
    h1: { fontSize: '1.25rem', fontWeight: 600 },
    button: { textTransform: 'none' },
  },
  components: {
    MuiButton: { defaultProps: { disableElevation: true } },
    MuiTextField: { defaultProps: { size: 'small' } },
    MuiChip: { defaultProps: { size: 'small', variant: 'outlined' } },
    MuiLink: { defaultProps: { underline: 'hover' } },
  },
});
