// The package's types describe its default entry, and the dashboard bundles its ES module.
declare module 'igv/dist/igv.esm.js' {
  export * from 'igv';
  export { default } from 'igv';
}
