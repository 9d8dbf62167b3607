// The API's codes and numbers in words.

export const TYPES = {
  PER: "Person",
  ORG: "Organisation",
  GPE: "Country, region or town",
  LOC: "Other place",
  FAC: "Structure",
};

export const LANGUAGES = { en: "English", es: "Spanish", zh: "Chinese" };

export function count(number, one, several = `${one}s`) {
  return `${Number(number).toLocaleString("en")} ${Number(number) === 1 ? one : several}`;
}

/** Never rounded up to certainty. */
export function percent(share) {
  return `${Math.min(Math.round(100 * share), 99)}%`;
}
