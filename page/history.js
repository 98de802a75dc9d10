// Every firing of a rule. Only the rows in sight are elements.
'use strict';

const FIRING_HEIGHT = 24;

function changeText({before, after}) {
  const side = term => html('code', flatText(term, 100));
  return html('span.change', side(before), html('span.arrow', '⇒'), side(after));
}

function ruleBlock(rule) {
  const instance = rule.instance !== null &&
      html('details.instance', html('summary.note', 'With its values filled in'),
           termBlock(rule.instance, {width: 60}));
  return [rule.doc && html('p.doc', rule.doc), excerptBlock(rule.declaration), instance];
}

function firingDetails(firing, width) {
  const MOST_LINKS = 12;
  const {rule, phase} = firing;
  const lines = design.lines.filter(line => line.firings.includes(firing));
  const links = lines.slice(0, MOST_LINKS).map(line => lineLink(line));
  if (lines.length > MOST_LINKS) links.push(`and ${lines.length - MOST_LINKS} more`);
  const toPhase = link({view: 'phases', phase: phase.name}, phase.name);
  return [
    html('h2', rule.name, html('span.note', ` ${rule.flavour}, firing ${firing.number + 1}`)),
    factList([['Phase', toPhase], ['Lines of C', joined(links)]]), ruleBlock(rule),
    placeBlock(firing.where), termChange(firing.before, firing.after, width)
  ];
}

function historyHelp() {
  const examples = factList([
    [html('code', 'add-zero'), 'a word in the name of a rule or a phase, or anywhere in a term'],
    [html('code', '(%mul _ 2)'), 'a part of a term, where _ is anything'],
    [html('code', '(%get a ...)'), 'the same, with any further items'],
    [html('code', 'select vload'), 'all of several']
  ]);
  const advice = html('p', 'Choose a firing to see its rule, and the term before and after.');
  return [advice, html('h3', 'Searching'), examples];
}

function firingRow(firing, at, isChosen, onclick) {
  const style = `top: ${at * FIRING_HEIGHT}px`;
  const attributes = {role: 'option', 'aria-selected': String(isChosen), style, onclick};
  return html(
      isChosen ? 'div.firing.chosen' : 'div.firing', attributes,
      html('span.number', firing.number + 1), html('span.note', firing.phase.name),
      html('b', firing.rule.name), changeText(firing));
}

function historyView(part) {
  const revise = changes => go({...address, firing: '', ...changes}, {isSmallStep: true});
  const filterMenu = (field, label, nameOf, order = () => 0) => {
    const groups = [...groupBy(part.firings, nameOf)].sort(order);
    const choices = groups.map(([name, firings]) => [name, `${name} (${firings.length})`]);
    return menu(label, [['', label], ...choices], value => revise({[field]: value}));
  };
  const phaseMenu = filterMenu('phase', 'All phases', firing => firing.phase.name);
  const ruleMenu =
      filterMenu('rule', 'All rules', firing => firing.rule.name, ([a], [b]) => a < b ? -1 : 1);
  let matches = [], filters, position = -1;
  const choose = at => revise({firing: matches[at].number + 1});
  const onkeydown = arrowKeys(() => position, () => matches.length, choose);
  const query = html('input', {
    type: 'search',
    placeholder: 'Search rules and terms',
    'aria-label': 'Search',
    spellcheck: 'false',
    oninput: () => revise({q: query.value}),
    onkeydown: event => event.key.startsWith('Arrow') && onkeydown(event)
  });
  const count = html('span.note.count', {role: 'status'});
  const rows = html('div');
  const list = html(
      'div.scrolls.firings',
      {tabindex: 0, role: 'listbox', 'aria-label': 'Firings', onkeydown, onscroll: showRows}, rows);
  const details = html('aside.scrolls');

  function showRows() {
    const first = Math.floor(list.scrollTop / FIRING_HEIGHT);
    const inSight = matches.slice(first, first + Math.ceil(innerHeight / FIRING_HEIGHT) + 1);
    const row = (firing, at) => firingRow(firing, at, at === position, () => choose(at));
    fill(rows, inSight.map((firing, at) => row(firing, first + at)));
  }

  function search() {
    const {q = '', phase = '', rule = ''} = address;
    if (filters === JSON.stringify([q, phase, rule])) return;
    filters = JSON.stringify([q, phase, rule]);
    [query.value, phaseMenu.value, ruleMenu.value] = [q, phase, rule];
    const isWanted = firing =>
        (!phase || firing.phase.name === phase) && (!rule || firing.rule.name === rule);
    matches = searchFirings(part.firings.filter(isWanted), q);
    count.textContent =
        `${matches.length.toLocaleString('en')} of ${counted(part.firings.length, 'firing')}`;
    rows.style.height = `${matches.length * FIRING_HEIGHT}px`;
    list.scrollTop = 0;
  }

  function update() {
    search();
    const firing = chosen('firing', part.firings);
    position = matches.indexOf(firing);
    const top = position * FIRING_HEIGHT - list.scrollTop;
    if (position >= 0 && (top < 0 || top + FIRING_HEIGHT > list.clientHeight)) {
      list.scrollTop += top - list.clientHeight / 2;
    }
    showRows();
    fill(details, firing ? firingDetails(firing, columnsIn(details)) : historyHelp()).scrollTop = 0;
  }

  const tools = html('div.tools', query, phaseMenu, ruleMenu, count);
  return {root: html('div.split.even.history', html('section', tools, list), details), update};
}
