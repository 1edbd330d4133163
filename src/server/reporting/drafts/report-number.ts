export const reportNumber = (sampleId: number, version: number): string => `${sampleId}-${version}`;
