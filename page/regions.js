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

// `extent` for each size that gives an axis its length, and a small number for anything else, such
// as a radius.
function valuesWith(loop, extent) {
  const OTHER = 3;
  const values = new Map();
  const axes = [...loop.axes, ...loop.partitions.flatMap(partition => partition.axes)];
  unknownsOfAxes(axes).sort((a, b) => a - b).forEach(term => values.set(term, OTHER));
  loop.axes.flatMap(axis => unknownsOf(axis.end).slice(0, 1))
      .forEach(term => values.set(term, extent));
  loop.axes.forEach(axis => values.delete(axis.index));
  return values;
}

// The sizes to draw a loop for at first: those on the command line, or else large ones. Triangles
// are drawn row by row, so they get the smallest that shows the most.
function exampleValues(loop) {
  if (hasTriangles(loop)) {
    const shown = values => loop.partitions.filter(p => boxesOf(p.axes, values).length).length;
    return [12, 24, 48, 96]
        .map(extent => valuesWith(loop, extent))
        .reduce((a, b) => shown(b) > shown(a) ? b : a);
  }
  const given = new Map(Object.entries(design.sizes));
  return new Map([...valuesWith(loop, 1024)].map(
      ([term, value]) => [term, given.get(terms[term].variable) ?? value]));
}

function spanOf(axis, values) {
  return {first: evaluate(axis.first, values), end: evaluate(axis.end, values)};
}

const MOST_ROWS = 256;

// The boxes that make up a partition, each a span on every axis. There is one, or none if it is
// empty, except that an index which a later bound names is taken one value at a time, or in
// MOST_ROWS runs if it has more.
function boxesOf(axes, values) {
  if (!axes.length) return [[]];
  const [axis, ...later] = axes;
  const {first, end} = spanOf(axis, values);
  if (!(first < end)) return [];
  const step = Math.ceil((end - first) / MOST_ROWS);
  const spans = unknownsOfAxes(later).includes(axis.index) ?
      Array.from(
          {length: Math.ceil((end - first) / step)},
          (_, at) => ({first: first + at * step, end: Math.min(end, first + (at + 1) * step)})) :
      [{first, end}];
  return spans.flatMap(span => {
    const inside = new Map(values).set(axis.index, span.first);
    return boxesOf(later, inside).map(box => [span, ...box]);
  });
}

// What is left of a box without a hole that lies inside it.
function boxesAround(box, hole) {
  return box.flatMap(
      (span, at) => [{first: span.first, end: hole[at].first}, {first: hole[at].end, end: span.end}]
                        .filter(side => side.first < side.end)
                        .map(side => [...hole.slice(0, at), side, ...box.slice(at + 1)]));
}

function regionOf(partition, values) {
  const boxes = boxesOf(partition.axes, values);
  const [hole] = partition.hole ? boxesOf(partition.hole, values) : [];
  return {
    partition,
    axes: partition.axes,
    boxes: hole ? boxes.flatMap(box => boxesAround(box, hole)) : boxes
  };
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
  for (const {axes, boxes} of [{axes: loop.axes, boxes: boxesOf(loop.axes, values)}, ...regions]) {
    const own = boxes.length === 1;
    for (const box of boxes) {
      offer(box[number].first, own ? axes[number].firstText : '');
      offer(box[number].end, own ? axes[number].endText : '');
    }
  }
  return [...cuts].map(([at, text]) => ({at, text})).sort((a, b) => a.at - b.at);
}
