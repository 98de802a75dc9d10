// The constraints as a tree: passes, their loops, the loops' partitions, and for each partition its
// synthetic partitions and its own version of each component.
'use strict';

// A node is {kind, name, note, fields, children, details}. `fields` are its part of the address,
// and `details` gives what to show for it, with terms in so many columns.

function specialisation(general, specialised, width) {
  const isChanged = general !== null && general !== specialised;
  return [
    html('h3', isChanged ? 'In this partition' : 'In this partition, as in general'),
    html('div.after', termBlock(specialised, {width})),
    isChanged && [html('h3', 'In general'), termBlock(general, {width})]
  ];
}

function componentNode(partition, {name, general, generalText, specialised, text}, number) {
  function details(width) {
    const formula = text => text && html('code', shortened(text, 400));
    const facts = [
      ['Where', partition.condition], ['Here', formula(text)], ['In general', formula(generalText)]
    ];
    return [
      html('h2', `${name}, for the ${partition.name}`), factList(facts),
      specialisation(general, specialised, width)
    ];
  }
  const fields = {...partitionFields('constraints', partition), component: number + 1};
  return {kind: number ? 'component' : 'body', name, note: text && `= ${text}`, fields, details};
}

function leafNodes({constraints, routines}) {
  return [
    ...constraints.map(({kind, text}) => ({kind: 'constraint', name: kind, note: text})),
    ...routines.map(routine => ({kind: 'routine', name: routineText(routine)}))
  ];
}

function partitionNode(partition) {
  const {name, loop, body, bodyText} = partition;
  function details(width) {
    const toPicture = link(partitionFields('partitions', partition), 'it in the picture');
    const facts = [['Kind', partition.kind], ...partitionFacts(partition), ['See', toPicture]];
    return [
      html('h2', `${loop.name}: ${name}`), factList(facts),
      body !== null && specialisation(loop.body, body, width)
    ];
  }
  const whole = {name: loop.name, general: loop.body, specialised: body, text: bodyText};
  const components =
      [whole, ...partition.components].map((c, at) => componentNode(partition, c, at));
  const children = [...components.slice(body === null ? 1 : 0), ...leafNodes(partition)];
  const fields = partitionFields('constraints', partition);
  return {kind: 'partition', name, note: partition.condition, fields, children, details};
}

function loopNode(loop) {
  function details(width) {
    if (loop.body === null) return loopDetails(loop);
    return [
      loopDetails(loop), html('h3', 'An element, with every test'), termBlock(loop.body, {width})
    ];
  }
  const [fields, children] = [{loop: loop.number + 1}, loop.partitions.map(partitionNode)];
  return {kind: 'loop', name: loop.name, note: axesText(loop.axes), fields, children, details};
}

function passNode(pass) {
  const filled = pass.loops.flatMap(loop => loop.stages);
  function details() {
    const facts = [
      ['Carries', stageLinks(pass.states)], ['Fills', stageLinks(filled)],
      ...constraintFacts(pass.constraints), routineFacts(pass.routines)
    ];
    return [html('h2', pass.title), factList(facts), remarkList(pass.remarks)];
  }
  const taken =
      pass.loops.flatMap(loop => loop.partitions).flatMap(partition => partition.routines);
  const own =
      leafNodes({...pass, routines: pass.routines.filter(routine => !taken.includes(routine))});
  const children = [...own, ...pass.loops.map(loopNode), ...pass.steps.map(passNode)];
  const note = filled.map(stage => stage.name).join(', ');
  return {
    kind: 'pass',
    name: pass.title,
    note,
    fields: {pass: pass.position + 1},
    children,
    details
  };
}

function constraintsView(part, kernel) {
  if (!kernel.passes.length) return {root: html('p.empty', 'This kernel has no loops.')};
  const choices = [];
  const item = node => {
    const words =
        [html('span.kind', node.kind), html('b', node.name), ' ', html('span.note', node.note)];
    const row =
        node.fields ? html('a.row', {href: hashOf(node.fields)}, words) : html('span.row', words);
    if (node.fields) choices.push({node, row});
    if (!node.children?.length) return html('div.leaf', row);
    const open = node.kind !== 'partition';
    return html('details', {open}, html('summary', row), node.children.map(item));
  };
  const tree = html('div.scrolls.tree', kernel.passes.map(passNode).map(item));
  const details = html('aside.scrolls');
  const openAll = open => tree.querySelectorAll('details').forEach(branch => branch.open = open);
  const tools = html(
      'div.tools', button('Open all', () => openAll(true)),
      button('Close all', () => openAll(false)));

  function update() {
    const isChosen = ({node}) => ['pass', 'loop', 'partition', 'component'].every(
        field => Number(address[field] ?? 0) === (node.fields[field] ?? 0));
    const choice = choices.find(isChosen) ?? choices.find(({node}) => node.kind === 'loop');
    if (!choice) return;
    for (const branch of tree.querySelectorAll('details'))
      branch.open ||= branch.contains(choice.row);
    markOnly(tree, 'chosen', [choice.row]);
    reveal(choice.row);
    fill(details, choice.node.details(columnsIn(details))).scrollTop = 0;
  }

  return {root: html('div.split.even.constraints', html('section', tools, tree), details), update};
}
