export const MUTATION_TYPES = ['germ', 'somat'] as const;
export type MutationType = (typeof MUTATION_TYPES)[number];

/** `zond` is capture with probes; `ampl` is amplicons. */
export const ANALYSIS_METHODS = ['zond', 'ampl'] as const;
export type AnalysisMethod = (typeof ANALYSIS_METHODS)[number];

export const PROFILES = ['standard', 'fast', 'bwa'] as const;
export type Profile = (typeof PROFILES)[number];

export const TRACKS = ['R1', 'R2', 'I1', 'I2'] as const;
export type Track = (typeof TRACKS)[number];

export const SEXES = ['male', 'female', 'unknown'] as const;
export type Sex = (typeof SEXES)[number];

/** The steps of an analysis, in order, as progress reports name them. */
export const STAGES = ['prepare', 'align', 'call', 'qc', 'annotate'] as const;
export type Stage = (typeof STAGES)[number];

/** The variant callers that a panel may ask for. */
export const CALLER_NAMES = ['freebayes', 'bcftools', 'gatk', 'mutect2', 'strelka'] as const;
