// The view of the execution graph: passes from the top down in the order that they run, with the
// tasks of a team side by side.
'use strict';

function nodeTitle(node) {
  return node.kind === 'iterate' ? `iterate on ${node.name}` : node.name;
}

function patternText({kind, reduces, extents}) {
  const pattern = reduces && kind === 'map' ? 'map of reductions' : kind;
  return extents.length ? `${pattern} (${extents.join(', ')})` : pattern;
}

function executionNodes({nodes, edges}) {
  const placed = nodes.map(node => {
    const labels = [nodeTitle(node), patternText(node)].map(t => shortened(t, STAGE.longestLabel));
    const width = Math.max(labels[0].length, labels[1].length * 0.85, 6) * STAGE.character + 24;
    return {...node, labels, width, sources: [], readers: []};
  });
  for (const {from, to} of edges.filter(({from, to}) => from !== to)) {
    if (!placed[to].sources.includes(placed[from])) placed[to].sources.push(placed[from]);
    if (!placed[from].readers.includes(placed[to])) placed[from].readers.push(placed[to]);
  }
  return placed.filter(node => node.kind !== 'input' || node.readers.length);
}

// The inputs share a band, and so do the nodes of a team.
function bandKey({kind, team, id}) {
  return kind === 'input' ? kind : team === null ? id : `team ${team}`;
}

// What is drawn around several nodes: each team, and each iteration that is no task.
function executionFrames(graph, nodes) {
  const isInside = (node, id) =>
      node.id === id || (node.parent !== null && isInside(graph.nodes[node.parent], id));
  const teams = graph.teams.map((tasks, team) => ({
                                  style: 'g.band',
                                  title: `Team ${team + 1}`,
                                  note: `${tasks.length} tasks together`,
                                  members: nodes.filter(node => node.team === team)
                                }));
  const iterations = nodes.filter(node => node.kind === 'iterate' && node.team === null)
                         .map(({id}) => ({
                                style: 'g.band.iterate',
                                title: 'Iterate',
                                members: nodes.filter(node => isInside(node, id))
                              }));
  return [...iterations, ...teams];
}

function frameShape(frame, frames, left, width) {
  const holds = (outer, inner) => outer !== inner && outer.members.length > inner.members.length &&
      outer.members.includes(inner.members[0]);
  const x = left + frames.filter(other => holds(other, frame)).length * BAND.gap;
  const room = frames.some(other => holds(frame, other)) ? BAND.padding : BAND.gap;
  const ys = frame.members.map(node => node.y);
  const [y, bottom] = [Math.min(...ys) - room, Math.max(...ys) + STAGE.height + room];
  return svg(
      frame.style, svg('rect', {x, y, width: width - 2 * (x - left), height: bottom - y, rx: 8}),
      svg('text.note', {x: x + 10, y: y + 18}, svg('tspan.name', frame.title)),
      frame.note && svg('text.note', {x: x + 10, y: y + 19 + BAND.line}, frame.note));
}

function executionShape({id, labels, results, threaded, x, y, width}) {
  const box = offset =>
      svg('rect', {x: x - width / 2 + offset, y: y + offset, width, height: STAGE.height, rx: 5});
  return svg(
      `a.stage.home-${results[0]?.storage ?? 'register'}`,
      {href: hashOf({view: 'execution', node: id + 1})}, threaded && [box(6), box(3)], box(0),
      svg('text.name', {x, y: y + 18}, labels[0]), svg('text.note', {x, y: y + 33}, labels[1]));
}

function drawExecution(graph) {
  const MARGIN = 28, GUTTER = 110;
  const nodes = executionNodes(graph);
  const layout = layOutGraph([...groupBy(nodes, bandKey).values()]);
  const pitch = STAGE.height + STAGE.gap;
  layout.layers.forEach((layer, at) => layer.forEach(node => node.y = BAND.heading + at * pitch));
  const frames = executionFrames(graph, nodes);
  const left = -GUTTER - MARGIN;
  const width = layout.width + MARGIN - left;
  const height = BAND.heading + layout.layers.length * pitch;
  const edges = layout.edges.map(path => ({path, shape: edgeShape(path)}));
  nodes.forEach(node => node.shape = executionShape(node));
  const picture = svg(
      'svg.graph', {viewBox: `${left} 0 ${width} ${height}`, 'aria-label': 'The execution graph'},
      arrowHead(), frames.map(frame => frameShape(frame, frames, left + 1, width - 2)),
      edges.map(edge => edge.shape), nodes.map(node => node.shape));
  return {picture, width, nodes, edges};
}

function executionDetails(kernel, node) {
  const links = nodes =>
      joined(nodes.map(n => link({view: 'execution', node: n.id + 1}, nodeTitle(n))));
  const named = names => stageLinks(kernel.stages.filter(stage => names.includes(stage.name)));
  const facts = factList([
    ['Pattern', patternText(node)], ['Pass', node.pass && `${node.pass}`], ['Runs', node.method],
    ['Task', node.team !== null && `${node.task + 1} of team ${node.team + 1}`],
    ['Gives', named(node.results.map(result => result.name))], ['Fused', named(node.fused)],
    ['Needs', links(node.sources)], ['Needed by', links(node.readers)]
  ]);
  const where = kernel.stages.find(stage => stage.name === node.name)?.where;
  return [html('h2', nodeTitle(node)), facts, placeBlock(where)];
}

function executionSummary({name, graph}) {
  const passes = graph.nodes.filter(node => node.pass).length;
  return [
    html('h2', name),
    html(
        'p',
        `${counted(passes, 'pass', 'passes')}, and ${
            counted(graph.teams.length, 'team')} of tasks.`),
    html(
        'p.note',
        'Threads share a pass that is drawn as a stack. The tasks of a team run at the ' +
            'same time, if at the sizes of a call that is quicker than running them in turn. ' +
            'A dashed edge leads to the next step of an iteration.')
  ];
}

function executionView(part, kernel) {
  const canvas = html('div.scrolls.canvas');
  const details = html('aside.scrolls');
  const drawing = kernel.passes.length > 0 && drawExecution(kernel.graph);
  if (drawing) fill(canvas, drawing.picture).firstChild.style.width = `${drawing.width}px`;

  function update() {
    const node =
        drawing && drawing.nodes.find(({id}) => id === chosen('node', kernel.graph.nodes)?.id);
    const near =
        node ? drawing.edges.filter(({path}) => path[0] === node || path.at(-1) === node) : [];
    markOnly(canvas, 'chosen', [node?.shape, ...near.map(edge => edge.shape)]);
    reveal(node?.shape);
    fill(details, node ? executionDetails(kernel, node) : executionSummary(kernel));
  }

  return {root: html('div.split.stages', html('section', canvas), details), update};
}
