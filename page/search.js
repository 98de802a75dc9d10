// Searching the history. Each test passes once over the table of terms, so the whole of every term
// is searched however often its parts are shared.
'use strict';

const foldedAtoms = terms.map((_, term) => isList(term) ? null : atomText(term).toLowerCase());

// A query is a list of words and of patterns, which are arrays. One that is left open, as it is
// while it is being typed, ends with "...".
function readQuery(text) {
  const open = [[]];
  for (const token of text.toLowerCase().match(/[()]|"[^"]*"?|[^\s()]+/g) ?? []) {
    if (token === '(') {
      open.at(-1).push([]);
      open.push(open.at(-1).at(-1));
    } else if (token !== ')') {
      open.at(-1).push(token);
    } else if (open.length > 1) {
      open.pop();
    }
  }
  open.slice(1).forEach(list => list.at(-1) === '...' || list.push('...'));
  return open[0];
}

function fitsPattern(term, pattern) {
  if (!Array.isArray(pattern)) return pattern === '_' || pattern === foldedAtoms[term];
  if (!isList(term)) return false;
  const items = terms[term];
  const isOpen = pattern.at(-1) === '...';
  const count = pattern.length - isOpen;
  return (isOpen ? items.length >= count : items.length === count) &&
      pattern.every((part, at) => at >= count || fitsPattern(items[at], part));
}

// For each term, whether some part of it passes the test.
function termsHolding(test) {
  const holds = new Uint8Array(terms.length);
  for (let term = 0; term < terms.length; term++) {
    holds[term] = test(term) || (isList(term) && terms[term].some(item => holds[item]));
  }
  return holds;
}

// A word may be in the name of the rule or of the phase, or in an atom before or after.
function firingTest(wanted) {
  const isWord = !Array.isArray(wanted);
  const holds = termsHolding(
      term => isWord ? foldedAtoms[term]?.includes(wanted) : fitsPattern(term, wanted));
  const names = named => isWord && named.name.toLowerCase().includes(wanted);
  return firing => holds[firing.before] || holds[firing.after] || names(firing.rule) ||
      names(firing.phase);
}

function searchFirings(firings, query) {
  return readQuery(query).reduce((left, wanted) => left.filter(firingTest(wanted)), firings);
}
