// What several views show: text from files, remarks, and links to one another.
'use strict';

function placeText(where) {
  return `${where.file.path.replace(/.*\//s, '')}:${where.line + 1}`;
}

// Leads to that line of the spec beside the C that it became.
function placeLink(where) {
  return where &&
      link({view: 'c', file: where.file.number + 1, at: where.line + 1}, placeText(where));
}

// A line of a spec or a pack, with its comment faint and whatever lies in `where` marked.
function sourceText(text, number, where) {
  if (where && number >= where.line && number <= where.lastLine) {
    const characters = [...text];
    const first = number === where.line ? where.column : Math.max(0, text.search(/\S/));
    const end = number === where.lastLine ? where.endColumn : characters.length;
    const between = (first, end) => characters.slice(first, end).join('');
    return [between(0, first), html('mark', between(first, end)), between(end)];
  }
  const code = text.match(/^(?:[^";]+|"(?:[^"\\]|\\.)*"?)*/s)[0];
  return [code, code !== text && html('span.comment', text.slice(code.length))];
}

function placeBlock(where) {
  const MOST_LINES = 12;
  if (!where) return null;
  const lines =
      where.file.lines.slice(where.line, Math.min(where.lastLine + 1, where.line + MOST_LINES));
  return html(
      'figure.place', html('figcaption', placeLink(where)),
      html(
          'div.text',
          lines.map((text, at) => html('div', sourceText(text, where.line + at, where)))));
}

// A declaration as its pack has it.
function excerptBlock(excerpt) {
  if (!excerpt) return null;
  const margin = Math.min(...(excerpt.text.match(/^ *(?=\S)/gm) ?? ['']).map(s => s.length));
  const lines =
      excerpt.text.split(/\r?\n/).map(text => html('div', sourceText(text.slice(margin))));
  return html(
      'figure.excerpt', html('figcaption', `${excerpt.path}:${excerpt.line}`),
      html('div.text', lines));
}

function remarkList(remarks) {
  const item = ({verdict, reason, advice, where}) => html(
      'li', html('b', verdict), `: ${reason}. `, advice && html('span.advice', advice, ' '),
      placeLink(design.places[where]));
  return remarks.length > 0 && html('ul.remarks', remarks.map(item));
}

// Pairs of a heading and its content; those with no content are left out.
function factList(facts) {
  const present = facts.filter(([, content]) => content && content.length !== 0);
  return html('dl', present.map(([name, content]) => [html('dt', name), html('dd', content)]));
}

function joined(items, separator = ', ') {
  return items.map((item, at) => at ? [separator, item] : item);
}

function stageLinks(stages) {
  return joined(stages.map(stage => link({view: 'stages', stage: stage.number + 1}, stage.name)));
}

function lineLink(line, text = line.number + 1) {
  return link({view: 'c', line: line.number + 1, part: partField(line)}, text);
}

// Choosing a line of the C chooses its architecture too.
function partField(line) {
  return design.parts.length > 1 && line.part + 1;
}

function partitionFields(view, partition) {
  return {view, loop: partition.loop.number + 1, partition: partition.number + 1};
}

function axesText(axes) {
  return axes.map(axis => `${axis.firstText} ≤ ${atomText(axis.index)} < ${axis.endText}`)
      .join(', ');
}

// The line of the C that defines a function, in the part on show.
function definitionLine(name) {
  const part = design.parts.indexOf(chosen('part', design.parts) ?? design.parts[0]);
  const lines = cFunctions().filter(f => f.name === name).map(f => f.line);
  return lines.find(line => line.part === part) ?? lines[0];
}

function routineText(routine) {
  const line = definitionLine(routine.name);
  const name = html('code', routine.name);
  const notes = [
    routine.target, routine.width > 0 && `${routine.width} wide`,
    routine.lanes && `lanes of ${routine.lanes}`
  ];
  return [
    line ? lineLink(line, name) : name, html('span.note', ` ${notes.filter(Boolean).join(', ')}`)
  ];
}

// How many characters of a term fit across an element.
function columnsIn(element) {
  const CHARACTER = 7.6, MARGINS = 64;
  return Math.max(40, Math.min(110, Math.floor((element.clientWidth - MARGINS) / CHARACTER)));
}
