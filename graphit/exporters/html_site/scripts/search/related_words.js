// English words that are near in meaning, from the signs of each word's vector.

// The cosines of words that have nothing in common, and of words that are interchangeable.
const UNRELATED = 0.1;
const INTERCHANGEABLE = 0.8;
const MOST_LIKENESS = 0.85;
const STAND_IN = 0.7;
const BESIDE_STAND_INS = 0.55;
const RELATED = 0.33;
const STAND_INS = new Map(Object.entries(data.language.standIns));

const english = once(
  () => new Map(data.language.english.split(" ").map((word, row) => [word, row])),
);
const signs = once(() => atob(data.language.signs));
const BITS_SET = Array.from(
  { length: 256 },
  (_, byte) => byte.toString(2).replaceAll("0", "").length,
);

// The share of signs in which two vectors differ is about their angle over pi.
function cosineOf(one, other) {
  const bytes = signs().length / english().size;
  const [first, second] = [one, other].map((word) => english().get(word) * bytes);
  let differing = 0;
  for (let at = 0; at < bytes; at++) {
    differing += BITS_SET[signs().charCodeAt(first + at) ^ signs().charCodeAt(second + at)];
  }
  return Math.cos((Math.PI * differing) / (8 * bytes));
}

// Of two singular words, from 0 to under 1.
function likeness(one, other) {
  const byTable = likenessByTable(one, other);
  if (!STAND_INS.has(one)) return byTable;
  if (STAND_INS.get(one).includes(other)) return Math.max(byTable, STAND_IN);
  return Math.min(byTable, BESIDE_STAND_INS);
}

function likenessByTable(one, other) {
  if (![one, other].every((word) => english().has(word) && !STOP_WORDS.has(word))) return 0;
  const share = Math.max(cosineOf(one, other) - UNRELATED, 0) / (INTERCHANGEABLE - UNRELATED);
  return MOST_LIKENESS * Math.min(share, 1);
}

// Those of some singular words that are near this one, the nearest first.
function related(word, others) {
  return [...others]
    .map((other) => ({ other, strength: likeness(word, other) }))
    .filter(({ other, strength }) => other !== word && strength >= RELATED)
    .sort((a, b) => b.strength - a.strength);
}
