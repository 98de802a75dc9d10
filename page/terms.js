// Terms as text. A term is its number in design.terms, so equal terms are equal numbers, and the
// items of a list come before it in the table.
'use strict';

const terms = design.terms;

function isList(term) {
  return Array.isArray(terms[term]);
}

function atomText(term) {
  return terms[term].variable ?? terms[term];
}

// The brackets of a list, and the items between them. The reader makes [a b] into ([] a b).
function listParts(term) {
  const items = terms[term];
  const head = terms[items[0]];
  return head === '[]' || head === '{}' ? [head, items.slice(1)] : ['()', items];
}

// The width of each term on one line, with nothing shared.
const termWidths = new Float64Array(terms.length);
terms.forEach((items, term) => {
  termWidths[term] = isList(term) ? items.reduce((sum, item) => sum + termWidths[item] + 1, 1) :
                                    atomText(term).length;
});

// On one line of at most so many characters.
function flatText(term, most) {
  let text = '';
  const add = term => {
    if (!isList(term)) return text += atomText(term).slice(0, most);
    const [brackets, items] = listParts(term);
    text += brackets[0];
    for (let at = 0; at < items.length && text.length <= most; at++) {
      text += at ? ' ' : '';
      add(items[at]);
    }
    text += brackets[1];
  };
  add(term);
  return shortened(text, most);
}

// How often each part of these terms is used.
function countUses(roots) {
  const uses = new Map();
  for (const unseen = [...roots]; unseen.length;) {
    const term = unseen.pop();
    uses.set(term, (uses.get(term) ?? 0) + 1);
    if (uses.get(term) === 1 && isList(term)) terms[term].forEach(item => unseen.push(item));
  }
  return uses;
}

// Prints terms as --dump does. A wide part that occurs twice is written once, as #1=(...), and then
// as #1, and variables that share a name are told apart as i, i'2, i'3. Both hold across all that
// one printer prints.
class TermPrinter {
  // `faded` has the lists to show faintly, and `names` those that a name stands for.
  constructor(roots, {width = 80, faded = new Set(), names = new Map()} = {}) {
    Object.assign(this, {width, faded, names});
    this.uses = countUses(roots);
    this.labels = new Map();
    this.variables = new Map();
    this.homonyms = new Map();
  }

  variableText(term) {
    if (!this.variables.has(term)) {
      const name = atomText(term);
      const nth = (this.homonyms.get(name) ?? 0) + 1;
      this.homonyms.set(name, nth);
      this.variables.set(term, nth === 1 ? name : `${name}'${nth}`);
    }
    return this.variables.get(term);
  }

  // The graph as a tree. A leaf is {text, style}, and a branch {label, brackets, items, style}.
  tree(term, style, isHead = false) {
    const NARROWEST_SHARED = 48;
    const leaf = (text, style) => ({text, style, width: text.length});
    if (!isList(term)) {
      if (terms[term].variable) return leaf(this.variableText(term), style);
      const own = terms[term][0] === '"' ? 'string' : isHead ? 'head' : '';
      return leaf(terms[term], style || own);
    }
    if (this.names.has(term)) return leaf(this.names.get(term), 'named');
    if (this.labels.has(term)) return leaf(this.labels.get(term), 'label');
    const isShared = this.uses.get(term) > 1 && termWidths[term] >= NARROWEST_SHARED;
    if (isShared) this.labels.set(term, `#${this.labels.size + 1}`);
    return this.branch(term, style, isShared ? `${this.labels.get(term)}=` : '');
  }

  branch(term, outerStyle, label) {
    const style = this.faded.has(term) ? 'faded' : outerStyle;
    const [brackets, parts] = listParts(term);
    const items = parts.map((item, at) => this.tree(item, style, !at && brackets === '()'));
    const width = items.reduce((sum, item) => sum + item.width + 1, label.length + 1);
    return {label, brackets, items, style, width};
  }

  write(text, style) {
    const line = this.lines.at(-1);
    line.at(-1)?.style === style ? line.at(-1).text += text : line.push({text, style});
    this.column += text.length;
  }

  layOut(node, indentation) {
    if (!node.items) return this.write(node.text, node.style);
    const fits = node => this.column + node.width < this.width;
    const isFlat = fits(node);
    if (node.label) this.write(node.label, 'label');
    this.write(node.brackets[0], node.style);
    node.items.forEach((item, at) => {
      if (at && !isFlat && (item.items || node.items[at - 1].items || !fits(item))) {
        this.lines.push([]);
        this.column = 0;
        this.write(' '.repeat(indentation + 2), node.style);
      } else if (at) {
        this.write(' ', node.style);
      }
      this.layOut(item, Math.min(indentation + 2, Math.floor(this.width * 0.6)));
    });
    this.write(node.brackets[1], node.style);
  }

  // `isOpened` prints the term itself even if a name stands for it.
  print(term, {isOpened = false} = {}) {
    this.lines = [[]];
    this.column = 0;
    this.layOut(isOpened ? this.branch(term, '', '') : this.tree(term, ''), 0);
    const run = ({text, style}) => style ? html(`span.${style}`, text) : text;
    return html('div.term.text', inBlocks(this.lines.map(line => html('div', line.map(run)))));
  }
}

function termBlock(term, options) {
  return new TermPrinter([term], options).print(term);
}

// Two terms, with a letter for each wide part that both hold, so that the change stands out.
function termChange(before, after, width) {
  const NARROWEST_NAMED = 32;
  const [inBefore, inAfter] = [countUses([before]), countUses([after])];
  const common = new Set([...inBefore.keys()].filter(term => isList(term) && inAfter.has(term)));
  const names = new Map();
  const seen = new Set();
  const name = term => {
    if (!isList(term) || seen.has(term)) return;
    seen.add(term);
    if (!common.has(term)) return terms[term].forEach(name);
    const letter = String.fromCharCode(65 + names.size % 26) + (Math.floor(names.size / 26) || '');
    if (termWidths[term] >= NARROWEST_NAMED) names.set(term, letter);
  };
  [before, after].forEach(name);
  const printer = new TermPrinter([before, after], {width, names});
  const sides = [
    html('h3', 'Before'), html('div.before', printer.print(before)), html('h3', 'After'),
    html('div.after', printer.print(after))
  ];
  const kept = [...names].map(
      ([term, letter]) =>
          html('div.kept', html('span.named', letter), printer.print(term, {isOpened: true})));
  return [sides, kept.length > 0 && html('h3', 'Where'), kept];
}
