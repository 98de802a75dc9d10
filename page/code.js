// The C beside the spec. A line of C leads to the text and the rules behind it, and a line of the
// spec to the C that it became.
'use strict';

const C_TOKENS = new RegExp(
    [
      /(\/\*[^]*?\*\/|\/\/.*)/, /("(?:[^"\\\n]|\\.)*")/,
      /(^[ \t]*#\s*\w+|\b(?:break|case|const|continue|do|else|enum|for|if|inline|return|static|struct|switch|typedef|void|while)\b)/
    ].map(pattern => pattern.source)
        .join('|'),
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

// The functions that the file defines. The generator puts each one's brace on a line of its own.
function cFunctions() {
  return design.functions ??= design.lines.filter(line => line.text === '{').flatMap(brace => {
    let at = brace.number - 1;
    while (at > 0 && /^\s/.test(design.lines[at].text)) at--;
    const heading = design.lines[at].text.replace(/\b__\w+__\(.*?\)+ /g, '');
    const name = heading.match(/(\w+)\(/)?.[1];
    return name ? [{name, line: design.lines[at]}] : [];
  });
}

function ruleGroup(rule, firings) {
  const MOST_LISTED = 30;
  const group = html(
      'details.rule',
      html(
          'summary', html('b', rule.name),
          html('span.note', firings.length > 1 && ` × ${firings.length}`),
          html(
              'span.note.path',
              rule.declaration && `${rule.declaration.path}:${rule.declaration.line}`)));
  const row = firing =>
      html('div.brief', firingLink(firing, String(firing.number + 1)), changeText(firing));
  const more = firings.length > MOST_LISTED &&
      link({view: 'history', rule: rule.name, phase: firings[0].phase.name},
           'All of its firings in this phase →');
  group.addEventListener(
      'toggle',
      () =>
          group.append(html('div', ruleBlock(rule), firings.slice(0, MOST_LISTED).map(row), more)),
      {once: true});
  return group;
}

function firingsByPhase(name, heading, firings) {
  const phases = [...groupBy(firings, firing => firing.phase.name)].map(
      ([
        phase, own
      ]) => [phase, [...groupBy(own, firing => firing.rule)].map(([rule,
                                                                   its]) => ruleGroup(rule, its))]);
  return firings.length > 0 && html(`div.${name}`, html('h3', heading), factList(phases));
}

function functionAt(line) {
  return cFunctions().findLast(f => f.line.number <= line.number);
}

// Links to the partitions, or else the pass, that the function around a line was made for.
function designLinks(line) {
  const name = line.where && functionAt(line)?.name;
  const isMadeFor = owner => owner.routines.some(routine => routine.name === name);
  return (design.parts[line.part]?.kernels ?? []).flatMap((kernel, at) => {
    const whereIs = fields => ({...fields, part: line.part + 1, kernel: at + 1});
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
  const fields = line =>
      ({file: file.number + 1, at: number + 1, line: line.number + 1, part: line.part + 1});
  const links = own => joined(
      own.slice(0, MOST_LINKS).map(line => link(fields(line), String(line.number + 1))), ' ');
  const groups = [...groupBy(lines, functionAt)].map(
      ([f, own]) => html(
          'p', html('code', f?.name), html('br'), links(own), own.length > MOST_LINKS && ' …'));
  return [
    html('h2', `${placeText({file, line: number})} became ${counted(lines.length, 'line')} of C`),
    groups
  ];
}

function codeView() {
  const fromSpec = groupBy(
      design.lines.filter(line => line.where),
      line => `${line.where.file.number} ${line.where.line}`);
  const linesFrom = (file, number) => fromSpec.get(`${file.number} ${number}`) ?? [];
  const chooseLine = (line, options) =>
      go({line: line.number + 1, part: design.parts.length > 1 && line.part + 1}, options);
  const rows = colouredLines().map((pieces, number) => {
    const line = design.lines[number];
    return html(
        'div.line', {'data-number': number + 1, 'data-note': line.where && line.where.line + 1},
        pieces);
  });
  const clicked = action => event => {
    const row = event.target.closest('.line');
    if (row && getSelection().isCollapsed) action(row.dataset.number - 1);
  };
  const code = html(
      'div.scrolls.text.code', {
        tabindex: 0,
        'aria-label': 'The C',
        onclick: clicked(at => chooseLine(design.lines[at])),
        onkeydown: arrowKeys(
            () => (chosen('line', design.lines) ?? first).number, () => rows.length,
            at => chooseLine(design.lines[at], {isSmallStep: true}))
      },
      inBlocks(rows));
  let file = design.spec, specLine = -1, isNew = true;
  const chooseSpecLine = (at, options) =>
      go({file: file !== design.spec && file.number + 1, at: at + 1}, options);
  const spec = html('div.scrolls.text.spec', {
    tabindex: 0,
    'aria-label': 'The spec',
    onclick: clicked(chooseSpecLine),
    onkeydown: arrowKeys(
        () => specLine, () => file.lines.length, at => chooseSpecLine(at, {isSmallStep: true}))
  });
  const first = design.lines.find(line => line.where) ?? design.lines[0];
  const functionMenu = menu(
      'Function',
      [['', 'Go to a function'], ...cFunctions().map(({name, line}) => [line.number, name])],
      number => {
        if (number) chooseLine(design.lines[number]);
        functionMenu.value = '';
      });
  const fileMenu =
      menu('File', design.files.map(({number, path}) => [number + 1, path]), file => go({file}));
  const details = html('div.scrolls.about');

  function showSpec(where) {
    const top = spec.scrollTop;
    fileMenu.value = file.number + 1;
    fill(
        spec,
        file.lines.map(
            (text, at) => html(
                at === specLine ? 'div.line.chosen' : 'div.line',
                {'data-number': at + 1, 'data-note': linesFrom(file, at).length > 0 && '●'},
                sourceText(text, at, where))));
    spec.scrollTop = top;
    reveal(spec.children[specLine]);
  }

  function update() {
    const line = chosen('line', design.lines);
    file = line?.where?.file ?? chosen('file', design.files) ?? design.spec;
    specLine = line                              ? line.where?.line ?? -1 :
        file.lines[address.at - 1] === undefined ? -1 :
                                                   address.at - 1;
    const related = linesFrom(file, specLine);
    markOnly(code, 'related', related.map(other => rows[other.number]));
    markOnly(code, 'chosen', [rows[line?.number]]);
    showSpec(line?.where);
    reveal(rows[(line ?? related[0] ?? (isNew && first)).number]);
    isNew = false;
    const help = html(
        'p',
        'Click a line of the C to see the text and the rules behind it, or a line of the spec to see what it became. The second number beside a line of C is its line in the spec.');
    fill(
        details,
        line              ? lineDetails(line) :
            specLine >= 0 ? specLineDetails(file, specLine, related) :
                            help)
        .scrollTop = 0;
  }

  const side = html(
      'section.side', html('div.tools', design.files.length > 1 ? fileMenu : html('b', file.path)),
      spec, details);
  return {
    root: html('div.split.even.c', html('section', html('div.tools', functionMenu), code), side),
    update
  };
}
