// The C beside the spec. A line of C leads to the text and the rules behind it, and a line of the
// spec to the C that it became.
'use strict';

const C_KEYWORDS = 'break case const continue do else enum for if inline return static struct ' +
    'switch typedef void while';

// Comments, strings, and directives and keywords.
const C_TOKENS = new RegExp(
    /(\/\*[^]*?\*\/|\/\/.*)|("(?:[^"\\\n]|\\.)*")|(^[ \t]*#\s*\w+|\b(?:KEYWORDS)\b)/.source.replace(
        'KEYWORDS', C_KEYWORDS.replaceAll(' ', '|')),
    'm');

// Each line as a list of pieces. A comment may go over several.
function colouredLines() {
  const STYLES = [null, 'span.comment', 'span.string', 'span.head'];
  const lines = [[]];
  design.lines.map(line => line.text).join('\n').split(C_TOKENS).forEach((token, at) => {
    token?.split('\n').forEach((text, nth) => {
      if (nth) lines.push([]);
      if (text)
        lines.at(-1).push(at % STYLES.length ? html(STYLES[at % STYLES.length], text) : text);
    });
  });
  return lines;
}

// The functions that the file defines, in order, as {name, line}. The generator puts each one's
// brace on a line of its own. In OpenCL's kernels each line is inside a string.
function cFunctions() {
  const text = number => design.lines[number].text.replace(/^"(.*)\\n",$/, '$1');
  return design.functions ??= design.lines.flatMap(({number}) => {
    if (text(number) !== '{') return [];
    let at = number - 1;
    while (at > 0 && /^\s/.test(text(at))) at--;
    const name = text(at).replace(/\b__\w+__\(.*?\)+ /g, '').match(/(\w+)\(/)?.[1];
    return name ? [{name, line: design.lines[at]}] : [];
  });
}

// It is filled in when it is first opened.
function ruleGroup([rule, firings]) {
  const MOST_LISTED = 30;
  const count = firings.length > 1 && ` × ${firings.length}`;
  const path = rule.declaration && `${rule.declaration.path}:${rule.declaration.line}`;
  const summary =
      html('summary', html('b', rule.name), html('span.note', count), html('span.note.path', path));
  const group = html('details.rule', summary);
  const row = firing => {
    const number = firing.number + 1;
    return html('div.brief', link({view: 'history', firing: number}, number), changeText(firing));
  };
  const open = () => {
    const all = {view: 'history', rule: rule.name, phase: firings[0].phase.name};
    const more = firings.length > MOST_LISTED && link(all, 'All of its firings in this phase →');
    group.append(html('div', ruleBlock(rule), firings.slice(0, MOST_LISTED).map(row), more));
  };
  group.addEventListener('toggle', open, {once: true});
  return group;
}

function firingsByPhase(style, heading, firings) {
  const phases = [];
  for (const [phase, own] of groupBy(firings, firing => firing.phase)) {
    phases.push([phase.name, [...groupBy(own, firing => firing.rule)].map(ruleGroup)]);
  }
  return firings.length > 0 && html(`div.${style}`, html('h3', heading), factList(phases));
}

function functionAt(line) {
  return cFunctions().findLast(f => f.line.number <= line.number);
}

// Links to the partitions, or else the pass, that the function around a line was made for.
function designLinks(line) {
  const name = line.where && functionAt(line)?.name;
  const isMadeFor = owner => owner.routines.some(routine => routine.name === name);
  return (design.parts[line.part]?.kernels ?? []).flatMap((kernel, at) => {
    const whereIs = fields => ({...fields, part: partField(line), kernel: at + 1});
    const partitionLink = partition => link(
        whereIs(partitionFields('constraints', partition)),
        `${partition.loop.name}: ${partition.name}`);
    const passLink = pass =>
        link(whereIs({view: 'constraints', pass: pass.position + 1}), pass.title);
    return [
      ...kernel.loops.flatMap(loop => loop.partitions).filter(isMadeFor).map(partitionLink),
      ...kernel.allPasses.filter(isMadeFor).map(passLink)
    ];
  });
}

function lineDetails(line) {
  const {where, piece, firings} = line;
  const own = new Set(firings);
  const history = design.parts[line.part]?.firings ?? [];
  const nearby = history.filter(firing => where && firing.where === where && !own.has(firing));
  return [
    html('h2', `Line ${line.number + 1}`, where && html('span.note', ' from ', placeLink(where))),
    factList([['Made for', joined(designLinks(line))]]),
    firingsByPhase('behind', 'The rules that led to it', firings),
    firingsByPhase('nearby', 'Other rules that fired at that place in the spec', nearby),
    piece && [html('h3', 'Its text is from a pack'), excerptBlock(piece)],
    !firings.length && !piece && html('p.note', 'No rule led to this line.')
  ];
}

function specLineDetails(file, number, lines) {
  const MOST_LINKS = 60;
  const inFunction = ([inside, own]) => {
    const links = own.slice(0, MOST_LINKS).map(line => [' ', lineLink(line)]);
    return html('div.became', html('code', inside?.name), links, own.length > MOST_LINKS && ' …');
  };
  const heading = `${placeText({file, line: number})} became ${counted(lines.length, 'line')} of C`;
  return [html('h2', heading), [...groupBy(lines, functionAt)].map(inFunction)];
}

const CODE_HELP = 'Click a line of the C to see the text and the rules behind it, or a line of ' +
    'the spec to see what it became. The second number beside a line of C is its line in the spec.';

function numberedLine(number, note, content) {
  return html('div.line', {'data-number': number + 1, 'data-note': note}, content);
}

// A pane of numbered lines, which clicks and arrow keys choose among.
function linePane(style, label, position, count, choose) {
  const onclick = event => {
    const row = event.target.closest('.line');
    if (row && getSelection().isCollapsed) choose(row.dataset.number - 1);
  };
  const onkeydown = arrowKeys(position, count, at => choose(at, {isSmallStep: true}));
  return html(`div.scrolls.text.${style}`, {tabindex: 0, 'aria-label': label, onclick, onkeydown});
}

// What the address chooses: a line of the C, a file, and a line of that or -1.
function chosenInCode() {
  const line = chosen('line', design.lines);
  const file = line?.where?.file ?? chosen('file', design.files) ?? design.spec;
  if (line) return {line, file, at: line.where?.line ?? -1};
  return {file, at: chosen('at', file.lines) === undefined ? -1 : address.at - 1};
}

function codeView() {
  const first = design.lines.find(line => line.where) ?? design.lines[0];
  const fromSpec = groupBy(design.lines, ({where}) => `${where?.file.number} ${where?.line}`);
  const linesFrom = (file, at) => fromSpec.get(`${file.number} ${at}`) ?? [];
  const chooseLine = (at, options) =>
      go({line: at + 1, part: partField(design.lines[at])}, options);
  const chooseSpecLine = (at, options) => go({file: now.file.number + 1, at: at + 1}, options);
  const rows = colouredLines().map((pieces, at) => {
    const where = design.lines[at].where;
    return numberedLine(at, where && where.line + 1, pieces);
  });
  let now;
  const code =
      linePane('code', 'The C', () => (now.line ?? first).number, () => rows.length, chooseLine);
  const spec =
      linePane('spec', 'The spec', () => now.at, () => now.file.lines.length, chooseSpecLine);
  const details = html('div.scrolls.about');
  const functions = cFunctions().map(({name, line}) => [line.number, name]);
  const functionMenu = menu('Function', [['', 'Go to a function'], ...functions], at => {
    if (at) chooseLine(Number(at));
    functionMenu.value = '';
  });
  const fileMenu =
      menu('File', design.files.map(({number, path}) => [number + 1, path]), file => go({file}));

  function showSpec({line, file, at}) {
    const top = spec.scrollTop;
    const row = (text, number) => numberedLine(
        number, linesFrom(file, number).length > 0 && '●', sourceText(text, number, line?.where));
    fileMenu.value = file.number + 1;
    fill(spec, file.lines.map(row)).scrollTop = top;
    markOnly(spec, 'chosen', [spec.children[at]]);
    reveal(spec.children[at]);
  }

  function update() {
    const start = now ? undefined : first;
    const {line, file, at} = now = chosenInCode();
    const related = linesFrom(file, at);
    markOnly(code, 'related', related.map(other => rows[other.number]));
    markOnly(code, 'chosen', [rows[line?.number]]);
    reveal(rows[(line ?? related[0] ?? start)?.number]);
    showSpec(now);
    const otherwise = () => at >= 0 ? specLineDetails(file, at, related) : html('p', CODE_HELP);
    fill(details, line ? lineDetails(line) : otherwise()).scrollTop = 0;
  }

  const fileName = design.files.length > 1 ? fileMenu : html('b', design.spec.path);
  const main = html('section', html('div.tools', functionMenu), fill(code, inBlocks(rows)));
  const side = html('section.side', html('div.tools', fileName), spec, details);
  return {root: html('div.split.even.c', main, side), update};
}
