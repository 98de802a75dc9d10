// Where a loop's partitions lie, for given sizes.
'use strict';

const ARITHMETIC = {
  '%add': (a, b) => a + b,
  '%sub': (a, b) => a - b,
  '%mul': (a, b) => a * b,
  '%div': (a, b) => b ? Math.floor(a / b) : 0,
  '%mod': (a, b) => b ? a - b * Math.floor(a / b) : 0,
  '%min': Math.min,
  '%max': Math.max,
  '%neg': a => -a,
  '%abs': Math.abs,
  '%shl': (a, b) => a * 2 ** b,
  '%shr': (a, b) => Math.floor(a / 2 ** b),
  '%lt': (a, b) => Number(a < b),
  '%le': (a, b) => Number(a <= b),
  '%eq': (a, b) => Number(a === b),
  '%ne': (a, b) => Number(a !== b),
  '%and': (a, b) => a && b,
  '%or': (a, b) => a || b,
  '%not': a => Number(!a),
  '%if': (test, a, b) => test ? a : b
};

function operationOf(term) {
  const head = isList(term) && terms[terms[term][0]];
  return Object.hasOwn(ARITHMETIC, head) ? ARITHMETIC[head] : null;
}

// The parts of a bound that are no arithmetic: sizes, indices, and whatever is read from data.
function unknownsOf(term) {
  if (operationOf(term)) return terms[term].slice(1).flatMap(unknownsOf);
  return /^-?\d+$/.test(terms[term]) && !isList(term) ? [] : [term];
}

// `values` has a number for each unknown.
function evaluate(term, values) {
  const operation = operationOf(term);
  if (operation) return operation(...terms[term].slice(1).map(item => evaluate(item, values)));
  return values.get(term) ?? Number(terms[term]);
}

function unknownsOfAxes(axes) {
  return axes.flatMap(axis => [...unknownsOf(axis.first), ...unknownsOf(axis.end)]);
}

// Whether the columns of some partition depend on the row.
function hasTriangles(loop) {
  const indices = loop.axes.map(axis => axis.index);
  return loop.partitions.some(p => unknownsOfAxes(p.axes).some(term => indices.includes(term)));
}

// `extents` are for the sizes that give the axes their lengths, with the last for any further axes.
// Anything else, such as a radius, is `other`.
function valuesWith(loop, extents, other) {
  const axes = [...loop.axes, ...loop.partitions.flatMap(partition => partition.axes)];
  const unknowns = unknownsOfAxes(axes).sort((a, b) => a - b);
  const values = new Map(unknowns.map(term => [term, other]));
  loop.axes.forEach((axis, at) => {
    const [size] = unknownsOf(axis.end);
    if (size !== undefined) values.set(size, extents[at] ?? extents.at(-1));
  });
  loop.axes.forEach(axis => values.delete(axis.index));
  return values;
}

// The sizes to draw a loop for at first: those on the command line, or else large ones. Triangles
// are drawn row by row, so they get small ones at which no partition is a sliver.
function exampleValues(loop) {
  const elements = (axes, values) => elementsIn(boxesOf(axes, values));
  if (hasTriangles(loop)) {
    const choices = [[12, 12], [12, 48], [12, 96], [48, 12], [48, 48], [96, 96]];
    const leastShare = values => Math.min(...loop.partitions.map(p => elements(p.axes, values))) /
        Math.max(1, elements(loop.axes, values));
    return best(choices.map(extents => valuesWith(loop, extents, 3)), leastShare);
  }
  const choices =
      [valuesWith(loop, [1024], 3), valuesWith(loop, [1e6], 3), valuesWith(loop, [1024], 1024)];
  const values = best(choices, values => Number(elements(loop.axes, values) > 0));
  for (const [name, value] of Object.entries(design.sizes)) {
    values.forEach((_, term) => terms[term].variable === name && values.set(term, value));
  }
  return values;
}

function spanOf(axis, values) {
  return {first: evaluate(axis.first, values), end: evaluate(axis.end, values)};
}

const MOST_ROWS = 256;

// A span as single rows, or as MOST_ROWS runs if it has more.
function rowsOf({first, end}) {
  const step = Math.ceil((end - first) / MOST_ROWS);
  const rows = [];
  for (let at = first; at < end; at += step) rows.push({first: at, end: Math.min(end, at + step)});
  return rows;
}

// The boxes that make up a partition, each a span on every axis. There is one, or none if it is
// empty, except that an index which a later bound names is taken row by row.
function boxesOf(axes, values) {
  if (!axes.length) return [[]];
  const [axis, ...later] = axes;
  const whole = spanOf(axis, values);
  if (whole.first >= whole.end) return [];
  return (unknownsOfAxes(later).includes(axis.index) ? rowsOf(whole) : [whole]).flatMap(span => {
    const inside = new Map(values).set(axis.index, span.first);
    return boxesOf(later, inside).map(box => [span, ...box]);
  });
}

// What is left of a box without a hole that lies inside it.
function boxesAround(box, hole) {
  return box.flatMap((span, at) => {
    const sides = [{first: span.first, end: hole[at].first}, {first: hole[at].end, end: span.end}];
    const boxOf = side => [...hole.slice(0, at), side, ...box.slice(at + 1)];
    return sides.filter(side => side.first < side.end).map(boxOf);
  });
}

function regionOf(partition, values) {
  const boxes = boxesOf(partition.axes, values);
  const [hole] = partition.hole ? boxesOf(partition.hole, values) : [];
  return {partition, boxes: hole ? boxes.flatMap(box => boxesAround(box, hole)) : boxes};
}

function elementsIn(boxes) {
  const volume = box => box.reduce((product, span) => product * (span.end - span.first), 1);
  return boxes.reduce((sum, box) => sum + volume(box), 0);
}

// The places where an axis is cut, in order, each with the shortest formula for it.
function cutsOf(loop, regions, number, values) {
  const cuts = new Map();
  const offer = (at, text) => {
    if (!cuts.get(at) || (text && text.length < cuts.get(at).length)) cuts.set(at, text);
  };
  const add = (axes, boxes, isNamed) => boxes.forEach(box => {
    offer(box[number].first, isNamed ? axes[number].firstText : '');
    offer(box[number].end, isNamed ? axes[number].endText : '');
  });
  add(loop.axes, boxesOf(loop.axes, values), true);
  for (const {partition, boxes} of regions) {
    add(partition.axes, boxes, !partition.hole && !hasTriangles(loop));
  }
  return [...cuts].map(([at, text]) => ({at, text})).sort((a, b) => a.at - b.at);
}
