// The graph of stages. Each pass is a band across it, in the order that they run.
'use strict';

const STAGE = {
  height: 42,
  gap: 30,
  character: 7.3,
  longestLabel: 30
};
const BAND = {
  gutter: 170,
  heading: 26,
  padding: 12,
  gap: 8,
  line: 14,
  longestLine: 28
};

function remarksOn({remarks, loop}) {
  return [...remarks, ...loop?.remarks ?? [], ...loop?.pass.remarks ?? []];
}

function stageTitle(stage) {
  return stage.home === 'inlined' && !stage.isNamed && stage.source || stage.name;
}

// Where a stage is worked out, as the position of a pass. An inlined one is in the first pass that
// needs it. A number that needs no loop comes after what it reads, and so between two passes.
function positionsOf(stages) {
  const positions = new Map();
  for (const stage of stages) {
    const hosts = stage.hosts.filter(host => host.loop).map(host => host.loop.pass.position);
    const after = Math.max(-1, ...stage.reads.map(read => positions.get(read) ?? -1));
    positions.set(
        stage,
        stage.loop?.pass.position ?? (hosts.length ? Math.min(...hosts) : Math.floor(after) + 0.5));
  }
  return positions;
}

function stageNodes(kernel, stages) {
  const positions = positionsOf(kernel.stages);
  const nodes = new Map();
  for (const stage of stages) {
    const labels =
        [stageTitle(stage), stage.place].map(text => shortened(text, STAGE.longestLabel));
    const width = Math.max(labels[0].length, labels[1].length * 0.85, 6) * STAGE.character + 24;
    nodes.set(stage, {stage, labels, width, position: positions.get(stage)});
  }
  for (const node of nodes.values()) {
    const reached = new Set(node.stage.reads);
    reached.forEach(read => nodes.has(read) || read.reads.forEach(next => reached.add(next)));
    node.sources = [...reached].map(read => nodes.get(read)).filter(n => n && n !== node);
  }
  return nodes;
}

// Gives each layer its `y`, and returns the box of each pass that has nodes, outermost first.
function stackBands(kernel, bands, layers) {
  const boxes = [];
  let y = BAND.gap;
  const stack = band => {
    const numbers = band.map(node => node.layer);
    for (let layer = Math.min(...numbers); layer <= Math.max(...numbers); layer++) {
      layers[layer].forEach(node => node.y = y);
      y += STAGE.height + STAGE.gap;
    }
    y += BAND.padding - STAGE.gap;
  };
  const hasNodes = pass => bands.has(pass.position) || pass.steps.some(hasNodes);
  const stackBetween = position => {
    if (!bands.has(position)) return;
    stack(bands.get(position));
    y += BAND.gap;
  };
  const enclose = (pass, depth) => {
    const box =
        {pass, depth, top: y, lines: pass.number ? wrapped(pass.method, BAND.longestLine) : []};
    const isShown = hasNodes(pass);
    if (isShown) y += pass.number ? BAND.padding : BAND.heading;
    if (isShown) boxes.push(box);
    if (bands.has(pass.position)) stack(bands.get(pass.position));
    pass.steps.forEach(step => enclose(step, depth + 1));
    box.bottom = Math.max(y, box.top + BAND.heading + box.lines.length * BAND.line + BAND.gap);
    if (isShown) y = box.bottom + BAND.gap;
    stackBetween(pass.position + 0.5);
  };
  stackBetween(-0.5);
  kernel.passes.forEach(pass => enclose(pass, 0));
  return {boxes, height: y};
}

// An edge that leads upwards is dashed, and keeps to the right of those that lead down.
function edgeShape(path) {
  const [source, target] = [path[0], path.at(-1)];
  const isBack = target.layer <= source.layer;
  const [entry, exit] = isBack ? [STAGE.height, 0] : [0, STAGE.height];
  const towards = (node, other) => node.x + (isBack ? node.width / 3 : 0) +
      Math.max(-node.width / 4, Math.min(node.width / 4, (other.x - node.x) / 6)) * !isBack;
  let [x, y] =
      [towards(source, path[1]), source.y + (source.layer === target.layer ? entry : exit)];
  let d = `M${x},${y}`;
  for (const node of path.slice(1)) {
    const [nextX, nextY] = [node === target ? towards(node, path.at(-2)) : node.x, node.y + entry];
    const bend = source.layer === target.layer ? y + STAGE.gap : (y + nextY) / 2;
    d += `C${x},${bend} ${nextX},${bend} ${nextX},${nextY}`;
    [x, y] = [nextX, node.y + exit];
    if (node !== target) d += `V${y}`;
  }
  return svg(isBack ? 'path.edge.back' : 'path.edge', {d, 'marker-end': 'url(#arrow)'});
}

function arrowHead() {
  const size = {markerWidth: 8, markerHeight: 8, markerUnits: 'userSpaceOnUse'};
  const attributes = {id: 'arrow', refX: 7, refY: 4, orient: 'auto', ...size};
  return svg('marker', attributes, svg('path', {d: 'M0,0 L8,4 L0,8z'}));
}

function nodeShape({stage, labels, x, y, width}) {
  const rx = stage.home === 'ring' ? STAGE.height / 2 : 5;
  return svg(
      `a.stage.home-${stage.home}`, {href: hashOf({stage: stage.number + 1})},
      svg('title', `${stage.name}: ${stage.type} ${stage.shape}, ${stage.place}`),
      svg('rect', {x: x - width / 2, y, width, height: STAGE.height, rx}),
      svg(stageTitle(stage) === stage.name ? 'text.name' : 'text.source', {x, y: y + 18},
          labels[0]),
      svg('text.note', {x, y: y + 33}, labels[1]),
      remarksOn(stage).length > 0 &&
          svg('circle.remarked', {cx: x + width / 2 - 3, cy: y + 3, r: 5}));
}

function bandShape({pass, depth, top, bottom, lines}, left, width) {
  const x = left + depth * BAND.gap;
  const carried =
      pass.states.length > 0 && ` carries ${pass.states.map(stage => stage.name).join(', ')}`;
  return svg(
      pass.number ? 'g.band' : 'g.band.iterate',
      svg('rect', {x, y: top, width: width - 2 * depth * BAND.gap, height: bottom - top, rx: 8}),
      svg('text.note', {x: x + 10, y: top + 18}, svg('tspan.name', pass.title),
          carried && shortened(carried, 40)),
      lines.map(
          (line, at) => svg('text.note', {x: x + 10, y: top + 19 + (at + 1) * BAND.line}, line)));
}

function drawStages(kernel, stages) {
  const MARGIN = 28;
  const nodes = stageNodes(kernel, stages);
  const inOrder = [...nodes.values()].sort((a, b) => a.position - b.position);
  const bands = groupBy(inOrder, node => node.position);
  const graph = layOutGraph([...bands.values()]);
  const {boxes, height} = stackBands(kernel, bands, graph.layers);
  const left = -BAND.gutter - MARGIN;
  const width = graph.width + MARGIN - left;
  const edges = graph.edges.map(path => ({path, shape: edgeShape(path)}));
  nodes.forEach(node => node.shape = nodeShape(node));
  const picture = svg(
      'svg.graph', {viewBox: `${left} 0 ${width} ${height}`, 'aria-label': 'The graph of stages'},
      arrowHead(), boxes.map(box => bandShape(box, left + 1, width - 2)),
      edges.map(edge => edge.shape), inOrder.map(node => node.shape));
  return {picture, width, nodes, edges};
}
