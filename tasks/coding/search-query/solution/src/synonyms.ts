const SYNONYMS = {
  sofa: ["couch", "settee", "chesterfield", "loveseat", "davenport"],
  chair: ["armchair", "recliner", "rocker", "carver", "stool"],
  table: ["console", "trestle", "vanity", "dresser"],
  desk: ["workstation", "escritoire", "secretaire"],
  bed: ["daybed", "divan", "bunk", "fourposter"],
  storage: ["nest", "ottoman", "wardrobe", "sideboard", "tallboy", "bureau"],
  lamp: ["uplighter", "sconce", "chandelier"],
  rug: ["kilim", "dhurrie", "carpet", "doormat"],
};

export function canonicalType(word: string): string {
  return Object.entries(SYNONYMS).find(([, words]) => words.includes(word))?.[0] ?? word;
}
