// A candidate's features as the few plain reasons that say most about it.

const MOST_REASONS = 6;
const FEWEST_REASONS = 3;
const CLAIMED = 0.3;

const above = (floor) => (value) => value > floor;
const below = (ceiling) => (value) => value < ceiling;
// Many features are -1 where they are unknown.
const low = (ceiling) => (value) => value >= 0 && value < ceiling;

// The feature, the values at which it is worth telling, and the words. The more telling come first.
const FOR = [
  ["label", above(0), "This is its main name"],
  ["listed", (value, all) => value > 0 && !all.label, "The KB lists this name for it"],
  ["larger_entity_span", above(0), "It goes with the name next to this one"],
  ["other_names", above(0), "The text has another of its names"],
  ["completed_by_document", above(0.5), "The text has the rest of its name"],
  ["cooccurrence", above(0), "It is linked to other entities in the text"],
  ["near_country", above(0.2), "Its country is mentioned nearby"],
  ["story_country", above(0.3), "The story is about its country"],
  ["name_country", above(0), "The name has its country in it"],
  ["link_probability", above(0.5), "The name usually means this entity"],
  ["well_known_share", above(0.5), "It fits best among well-known namesakes"],
  ["acronym_similarity", above(0), "The name is its acronym"],
  ["surname", above(0), "The name is its surname"],
  ["redirect", above(0), "The name leads to its article"],
  ["attested", above(0), "The translation is a known one"],
  ["search_similarity", above(0.05), "The text shares words with its description"],
  ["qualifier_similarity", above(0.05), "The text shares words with its title"],
  ["link_similarity", above(0.05), "It shares links with other entities in the text"],
  ["category_agreement", above(0.5), "It is the kind of thing that the sentence suggests"],
  ["sound_similarity", (value, all) => value > 0.8 && all.dice < 1, "The names sound alike"],
  ["dice", (value) => value >= 0.7 && value < 1, "The names are spelled alike"],
  ["fame", above(2.5), "It is widely known"],
  ["popularity", above(2.5), "It is among the KB's most cited entities"],
  ["type_probability", above(0.7), "Its type fits the mention"],
];
const AGAINST = [
  ["type_agreement", below(-1), "It is of another type than the mention"],
  ["other_given_name", above(0.3), "The given names differ"],
  ["other_reading", above(0), "Its Chinese name is read differently"],
  ["name_country", below(0), "The name has another country in it"],
  ["name_unexplained", above(0.3), "Part of the name is not in any of its names"],
  ["candidate_unexplained", above(0.3), "Part of its name is not in the text"],
  ["claimed_by_others", above(CLAIMED), "Another well-known entity has this name too"],
  ["private_person", above(0.5), "The text seems to be about a private person"],
  ["concept", above(0.5), "It seems to be a concept, a work or an event"],
  ["dice", low(0.5), "The names are spelled differently"],
  ["story_country", low(0.01), "The story is about another country"],
  ["category_agreement", low(0.1), "The sentence suggests another kind of thing"],
  [
    "rivals",
    (value, all) => value > 0 && !(all.claimed_by_others > CLAIMED),
    "Other entities fit the name as well",
  ],
];
const PHRASED = new Set([...FOR, ...AGAINST].map(([name]) => name));

export function featureName(name) {
  const words = name.replace(/_lead$/, ", lead over its best rival").replaceAll("_", " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function featureValue(value) {
  return String(Number(value.toFixed(2)));
}

/**
 * Reasons as `{side, text}`, where the side is "for", "against" or "plain". Those that set the
 * candidate apart from its rivals come first. A feature without a phrase is told by its name.
 */
export function reasons(features, rivals) {
  const differs = (name) => rivals.some((other) => other[name] !== features[name]);
  const phrased = (side, table) =>
    table
      .filter(([name, holds]) => name in features && holds(features[name], features))
      .map(([name, , text]) => ({ name, side, text }))
      .sort((a, b) => differs(b.name) - differs(a.name));
  const against = phrased("against", AGAINST).slice(0, MOST_REASONS / 2);
  const told = [...phrased("for", FOR).slice(0, MOST_REASONS - against.length), ...against];
  const others = Object.entries(features)
    .filter(([name, value]) => value > 0 && !PHRASED.has(name))
    .sort(([a], [b]) => differs(b) - differs(a))
    .slice(0, Math.max(FEWEST_REASONS - told.length, 0))
    .map(([name, value]) => ({
      side: "plain",
      text: `${featureName(name)}: ${featureValue(value)}`,
    }));
  return [...told, ...others];
}
