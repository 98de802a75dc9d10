// A layered layout for a graph, from the top down, after Sugiyama: nodes go into layers, long edges
// get a waypoint in each layer that they cross, and each layer is ordered and then spaced.
'use strict';

const NODE_GAP = 18;
const WAYPOINT_GAP = 10;

// Each band has layers of its own. An edge from a node that is not yet placed leads upwards.
function assignLayers(bands) {
  const layers = [];
  for (const band of bands) {
    const first = layers.length;
    for (const node of band) {
      const above = node.sources.filter(source => source.layer !== undefined);
      node.layer = Math.max(first, ...above.map(source => source.layer + 1));
    }
    // What nothing in its band feeds sits just above its first reader there.
    for (const node of band.filter(node => !node.sources.some(source => source.layer >= first))) {
      const readers =
          band.filter(other => other.layer > node.layer && other.sources.includes(node));
      if (readers.length) node.layer = Math.min(...readers.map(reader => reader.layer)) - 1;
    }
    for (const node of band) (layers[node.layer] ??= []).push(node);
  }
  return layers;
}

// The edges that leave one node in one direction share their waypoints.
function routeEdges(nodes, layers) {
  const join = (upper, lower) => {
    upper.below.push(lower);
    lower.above.push(upper);
  };
  nodes.forEach(node => Object.assign(node, {above: [], below: [], waypoints: new Map()}));
  const route = (source, target) => {
    const step = target.layer > source.layer ? 1 : -1;
    const path = [source];
    const extend = next => step > 0 ? join(path.at(-1), next) : join(next, path.at(-1));
    if (source.layer === target.layer) return [source, target];
    for (let layer = source.layer + step; layer !== target.layer; layer += step) {
      if (!source.waypoints.has(layer)) {
        const waypoint = {layer, width: 0, above: [], below: []};
        source.waypoints.set(layer, waypoint);
        layers[layer].push(waypoint);
        extend(waypoint);
      }
      path.push(source.waypoints.get(layer));
    }
    extend(target);
    return [...path, target];
  };
  return nodes.flatMap(node => node.sources.map(source => route(source, node)));
}

function average(numbers) {
  return numbers.reduce((sum, number) => sum + number, 0) / numbers.length;
}

function countCrossings(layers) {
  let crossings = 0;
  for (const layer of layers) {
    const passed = [];
    for (const node of layer) {
      for (const next of node.below) crossings += passed.filter(x => x > next.x).length;
      node.below.forEach(next => passed.push(next.x));
    }
  }
  return crossings;
}

// Sweeps down and up, sorting by the average position of neighbours, and keeps the best order.
function orderLayers(layers) {
  const SWEEPS = 12;
  const number = layer => layer.forEach((node, at) => node.x = at - layer.length / 2);
  layers.forEach(number);
  let fewest = {crossings: Infinity};
  for (let sweep = 0; sweep < SWEEPS && fewest.crossings; sweep++) {
    const side = sweep % 2 ? 'below' : 'above';
    for (const layer of sweep % 2 ? [...layers].reverse() : layers) {
      layer.forEach(
          node => node.x = node[side].length ? average(node[side].map(n => n.x)) : node.x);
      number(layer.sort((a, b) => a.x - b.x));
    }
    const crossings = countCrossings(layers);
    if (crossings < fewest.crossings) fewest = {crossings, layers: layers.map(layer => [...layer])};
  }
  fewest.layers.forEach(number);
  return fewest.layers;
}

// Puts each node as near to where it wants to be as order and spacing allow: neighbours that would
// overlap move together, to the weighted average of their wishes.
function spaceLayer(layer, wishOf) {
  const runs = [];
  let offset = 0;
  layer.forEach((node, at) => {
    const left = layer[at - 1];
    if (left) {
      offset +=
          (left.width + node.width) / 2 + (left.width && node.width ? NODE_GAP : WAYPOINT_GAP);
    }
    node.offset = offset;
    const {x, weight} = wishOf(node);
    let run = {nodes: [node], x: x - offset, weight};
    while (runs.length && runs.at(-1).x > run.x) {
      const last = runs.pop();
      run = {nodes: [...last.nodes, ...run.nodes], ...weightedAverage([last, run])};
    }
    runs.push(run);
  });
  runs.forEach(({nodes, x}) => nodes.forEach(node => node.x = x + node.offset));
}

function weightedAverage(wishes) {
  const weight = wishes.reduce((sum, wish) => sum + wish.weight, 0);
  return {x: wishes.reduce((sum, wish) => sum + wish.x * wish.weight, 0) / weight, weight};
}

// Each node is pulled towards its neighbours, and faintly to the middle. Waypoints pull hard on one
// another, so that long edges run straight.
function spaceLayers(layers) {
  const ROUNDS = 300, STRAIGHTNESS = 40;
  const wishOf = node => weightedAverage([
    {x: 0, weight: 0.02},
    ...[...node.above, ...node.below].map(
        ({x, width}) => ({x, weight: width || node.width ? 1 : STRAIGHTNESS}))
  ]);
  layers.forEach(layer => spaceLayer(layer, () => ({x: 0, weight: 1})));
  for (let round = 0; round < ROUNDS; round++) {
    (round % 2 ? [...layers].reverse() : layers).forEach(layer => spaceLayer(layer, wishOf));
  }
}

// `bands` are lists of nodes, each {width, sources}. Every node gets a `layer` and the `x` of its
// middle. An edge is the list of its source, its waypoints and its target.
function layOutGraph(bands) {
  const unordered = assignLayers(bands);
  const edges = routeEdges(bands.flat(), unordered);
  const layers = orderLayers(unordered);
  spaceLayers(layers);
  const left = Math.min(...layers.map(layer => layer[0].x - layer[0].width / 2));
  layers.flat().forEach(node => node.x -= left);
  const width = Math.max(...layers.map(layer => layer.at(-1).x + layer.at(-1).width / 2));
  return {layers, edges, width};
}
