// Where this tab last was in a sample's table, so that coming back to it goes on from there.

interface Place {
  /** The address's query: the filter, the order and the page. */
  search?: string;
  variantId?: string;
}

const keyOf = (sampleId: number) => `varya.table.${sampleId}`;

export const lastPlace = (sampleId: number): Place =>
  JSON.parse(sessionStorage.getItem(keyOf(sampleId)) ?? '{}') as Place;

export function rememberPlace(sampleId: number, place: Place): void {
  sessionStorage.setItem(keyOf(sampleId), JSON.stringify({ ...lastPlace(sampleId), ...place }));
}
