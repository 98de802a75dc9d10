// The constraints as a tree: passes, their loops, the loops' partitions, and for each partition its
// synthetic partitions and its own version of each component.
'use strict';

// A node is {kind, name, note, fields, children, details}. `fields` are its part of the address.

function specialisation(general, specialised, width) {
  const isChanged = general !== null && general !== specialised;
  const printer = new TermPrinter([specialised], {width});
  return [
    html('h3', isChanged ? 'In this partition' : 'In this partition, as in general'),
    html('div.after', printer.print(specialised)),
    isChanged && [html('h3', 'In general'), termBlock(general, {width})]
  ];
}

function componentNode(partition, component, number) {
  const formula = text => text && html('code', shortened(text, 400));
  return {
    kind: number ? 'component' : 'body',
    name: component.name,
    note: component.text && `= ${component.text}`,
    fields: {...partitionFields('constraints', partition), component: number + 1},
    details: width =>
        [html('h2', `${component.name}, for the ${partition.name}`), factList([
           ['Where', partition.condition], ['Here', formula(component.text)],
           ['In general', formula(component.generalText)]
         ]),
         specialisation(component.general, component.specialised, width)]
  };
}

function leafNodes({constraints, routines}) {
  return [
    ...constraints.map(({kind, text}) => ({kind: 'constraint', name: kind, note: text})),
    ...routines.map(routine => ({kind: 'routine', name: routineText(routine)}))
  ];
}

function partitionNode(partition) {
  const {loop, body, bodyText} = partition;
  const whole = {name: loop.name, general: loop.body, specialised: body, text: bodyText};
  const components =
      [whole, ...partition.components].map((c, at) => componentNode(partition, c, at));
  return {
    kind: 'partition',
    name: partition.name,
    note: partition.condition,
    fields: partitionFields('constraints', partition),
    isClosed: true,
    children: [...components.slice(body === null ? 1 : 0), ...leafNodes(partition)],
    details: width =>
        [html('h2', `${loop.name}: ${partition.name}`), factList([
           ['Kind', partition.kind], ['Bounds', axesText(partition.axes)],
           ...constraintFacts(partition.constraints), routineFacts(partition.routines),
           ['Body', !partition.hasClone && 'shares the general routine, with every test'],
           ['See', link(partitionFields('partitions', partition), 'it in the picture')]
         ]),
         body !== null && specialisation(loop.body, body, width)]
  };
}

function loopNode(loop) {
  return {
    kind: 'loop',
    name: loop.name,
    note: axesText(loop.axes),
    fields: {loop: loop.number + 1},
    children: loop.partitions.map(partitionNode),
    details: width =>
        [loopDetails(loop),
         loop.body !== null &&
             [html('h3', 'An element, with every test'), termBlock(loop.body, {width})]]
  };
}

function passNode(pass) {
  const isOwn = routine =>
      !pass.loops.some(loop => loop.partitions.some(p => p.routines.includes(routine)));
  return {
    kind: 'pass',
    name: pass.title,
    note: pass.loops.map(loop => loop.name).join(', '),
    fields: {pass: pass.position + 1},
    children: [
      ...leafNodes({...pass, routines: pass.routines.filter(isOwn)}), ...pass.loops.map(loopNode),
      ...pass.steps.map(passNode)
    ],
    details: () =>
        [html('h2', pass.title), factList([
           ['Carries', stageLinks(pass.states)],
           ['Fills', stageLinks(pass.loops.flatMap(loop => loop.stages))],
           ...constraintFacts(pass.constraints), routineFacts(pass.routines)
         ]),
         remarkList(pass.remarks)]
  };
}

function constraintsView(part, kernel) {
  const choices = [];
  const item = node => {
    const words =
        [html('span.kind', node.kind), html('b', node.name), ' ', html('span.note', node.note)];
    const row =
        node.fields ? html('a.row', {href: hashOf(node.fields)}, words) : html('span.row', words);
    if (node.fields) choices.push({node, row});
    if (!node.children?.length) return html('div.leaf', row);
    return html('details', {open: !node.isClosed}, html('summary', row), node.children.map(item));
  };
  const tree = html('div.scrolls.tree', kernel.passes.map(passNode).map(item));
  const details = html('aside.scrolls');
  const openAll = open => tree.querySelectorAll('details').forEach(branch => branch.open = open);
  const tools = html(
      'div.tools', html('button', {onclick: () => openAll(true)}, 'Open all'),
      html('button', {onclick: () => openAll(false)}, 'Close all'));

  function update() {
    const isChosen = ({node}) => ['pass', 'loop', 'partition', 'component'].every(
        field => Number(address[field] ?? 0) === (node.fields[field] ?? 0));
    const choice = choices.find(isChosen) ?? choices.find(({node}) => node.kind === 'loop');
    if (!choice) return;
    for (let at = choice.row; at = at.parentElement.closest('details');) at.open = true;
    markOnly(tree, 'chosen', [choice.row]);
    reveal(choice.row);
    fill(details, choice.node.details(columnsIn(details))).scrollTop = 0;
  }

  return {root: html('div.split.even.constraints', html('section', tools, tree), details), update};
}
