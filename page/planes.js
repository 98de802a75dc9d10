// A picture of a loop's partitions over its array. Margins are drawn wide enough to be labelled.
'use strict';

const PICTURE = {
  width: 660,
  height: 400,
  bar: 90,
  character: 6.6,
  line: 15
};

const PLANE_MARGINS = {
  left: 96,
  top: 44,
  right: 76,
  bottom: 12
};

// Gives each cut its `pixel`. The longest stretch takes what the others leave, unless all are even.
function placeCuts(cuts, pixels, margin, isEven) {
  const lengths = cuts.slice(1).map((cut, at) => cut.at - cuts[at].at);
  const longest = Math.max(...lengths);
  const weights = lengths.map(length => isEven ? length : Math.max(margin, length / longest));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  cuts.forEach(
      (cut, at) => cut.pixel = at ? cuts[at - 1].pixel + pixels * weights[at - 1] / total : 0);
  return new Map(cuts.map(cut => [cut.at, cut.pixel]));
}

function hasConstraint(partition, kind) {
  return partition.constraints.some(constraint => constraint.kind === kind);
}

// Lines across the axis that threads slice, and down the one that vectors go along. `indices` are
// the names of those that are drawn.
function syntheticLines(partition, {x, y, width, height}, indices) {
  const steps = (length, step) => {
    const count = Math.round(length / step);
    return Array.from({length: Math.max(0, count - 1)}, (_, at) => (at + 1) * length / count);
  };
  const down = step => steps(width, step).map(at => `M${x + at},${y}v${height}`).join('');
  const across = step => steps(height, step).map(at => `M${x},${y + at}h${width}`).join('');
  const slices = partition.constraints.find(constraint => constraint.kind === 'slices');
  const isAlong = index => index && slices?.text.split(/[ ,]/).includes(index);
  return [
    partition.routines.some(routine => routine.width > 1) && svg('path.strips', {d: down(14)}),
    isAlong(indices.down) && svg('path.slices', {d: across(50)}),
    isAlong(indices.across) && svg('path.slices', {d: down(130)})
  ];
}

// A grid of a GPU's tiles over the whole plane, and one of them with its size and its halo.
function tileGrid({tile, behind, region}, height, isBar) {
  const HALO = 9, COLUMNS = 5, rows = isBar ? 1 : 5;
  const [wide, high] = [PICTURE.width / COLUMNS, height / rows];
  const lines = [
    ...Array.from({length: COLUMNS - 1}, (_, at) => `M${(at + 1) * wide},0v${height}`),
    ...Array.from({length: rows - 1}, (_, at) => `M0,${(at + 1) * high}h${PICTURE.width}`)
  ];
  const [x, y] = [wide, isBar ? 0 : high];
  const [above, left] = behind.map(side => side > 0 ? HALO : 0);
  const [below, right] = region.map((size, side) => size - behind[side] > tile[side] ? HALO : 0);
  const hasHalo = above + left + below + right > 0;
  const halo =
      {x: x - left, y: y - above, width: wide + left + right, height: high + above + below};
  return svg(
      'g.tiles', svg('path.slices', {d: lines.join('')}), hasHalo && svg('rect.halo', halo),
      svg('rect.tile', {x, y, width: wide, height: high}),
      svg('text.name', {x: x + wide / 2, y: y + high / 2 - 2}, `tile of ${sizeText(tile)}`),
      svg('text.note', {x: x + wide / 2, y: y + high / 2 + 13},
          hasHalo ? `${sizeText(region)} with halo` : 'for one block'));
}

function threadsAndVectors(partition) {
  const {tiling, pass} = partition.loop;
  if (tiling) return `${partition.hole ? '1' : sizeText(tiling.patch)} for a thread`;
  if (pass.routines.some(routine => routine.target === 'gpu')) return 'on the GPU';
  const widest = partition.routines.reduce((a, b) => b.width > a.width ? b : a, {width: 0});
  const words = [
    hasConstraint(partition, 'slices') && 'threads',
    widest.width > 1 ? `${widest.target} × ${widest.width}` : 'scalar',
    !partition.hasClone && 'general'
  ];
  return words.filter(Boolean).join(', ');
}

// As many lines as fit: the name, how it runs, and its bounds.
function regionLabel(partition, x, y, width, height) {
  const most = Math.max(2, Math.floor((width - 6) / PICTURE.character));
  const room = Math.max(1, Math.floor((height - 2) / PICTURE.line));
  const lines = wrapped(partition.name, most).map(text => ['name', text]).slice(0, room);
  const notes =
      [[threadsAndVectors(partition)], partition.condition.split(' and ').filter(Boolean)];
  for (const texts of notes.map(note => note.flatMap(text => wrapped(text, most)))) {
    if (lines.length + texts.length <= room) lines.push(...texts.map(text => ['note', text]));
  }
  const top = y - (lines.length - 1) * PICTURE.line / 2 + 4;
  return lines.map(
      ([style, text], at) => svg(`text.${style}`, {x, y: top + at * PICTURE.line}, text));
}

// The one that halves their area.
function middleOf(rectangles) {
  const area = ({width, height}) => width * height;
  let left = rectangles.reduce((sum, rectangle) => sum + area(rectangle), 0) / 2;
  return rectangles.find(rectangle => (left -= area(rectangle)) <= 0) ?? rectangles[0];
}

// The label of a triangle or a diagonal may overlap its neighbours, so it is drawn after them all.
function regionShape(partition, rectangles, indices) {
  const isStepped = rectangles.length > 1 && !partition.hole;
  const {x, y, width, height} = isStepped ? middleOf(rectangles) : rectangles[0];
  const room = isStepped ? [Math.max(width, 110), 3 * PICTURE.line + 2] : [width, height];
  const label = regionLabel(partition, x + width / 2, y + height / 2, ...room);
  const d = rectangles.map(r => `M${r.x},${r.y}h${r.width}v${r.height}H${r.x}z`).join('');
  const href = hashOf(partitionFields('partitions', partition));
  const region =
      svg('a.region', {href, 'data-kind': partition.kind},
          svg('title', `${partition.name}: ${partition.condition || 'the whole loop'}`),
          svg('path.area', {d}),
          rectangles.length === 1 && syntheticLines(partition, rectangles[0], indices),
          !isStepped && label);
  return {partition, region, lateLabel: isStepped && label};
}

function topLabels(index, cuts) {
  const label = ({pixel, text}) =>
      svg('text.cut', {x: pixel, y: -8}, svg('title', text), shortened(text, 22));
  return [
    svg('text.axis', {x: PICTURE.width / 2, y: -26}, `${index} →`),
    cuts.filter(cut => cut.text).map(label)
  ];
}

function sideLabels(index, cuts, height) {
  const label = ({pixel, text}) =>
      svg('text.cut.side', {x: -8, y: pixel + 4}, svg('title', text), shortened(text, 13));
  return [
    svg('text.axis', {x: -40, y: height / 2 + 4}, `${index} ↓`),
    cuts.filter(cut => cut.text).map(label)
  ];
}

// One plane of the loop. `down` and `across` are axes; a loop of one axis has no `down`.
function drawPlane(loop, regions, values, {down, across, height}) {
  const isBar = down === undefined;
  const cuts = loop.axes.map((_, number) => cutsOf(loop, regions, number, values));
  const scale = (number, pixels) =>
      placeCuts(cuts[number], pixels, loop.tiling ? 0.13 : 0.3, hasTriangles(loop));
  const [xs, ys] = [scale(across, PICTURE.width), !isBar && scale(down, height)];
  const rectangle = box => {
    const [x, right] = [xs.get(box[across].first), xs.get(box[across].end)];
    const [y, bottom] = isBar ? [0, height] : [ys.get(box[down].first), ys.get(box[down].end)];
    return {x, y, width: right - x, height: bottom - y};
  };
  const index = number => atomText(loop.axes[number].index);
  const indices = {down: !isBar && index(down), across: index(across)};
  const shapes =
      regions.map(({partition, boxes}) => regionShape(partition, boxes.map(rectangle), indices));
  const {left, top, right, bottom} = PLANE_MARGINS;
  const viewBox = [-left, -top, left + PICTURE.width + right, top + height + bottom].join(' ');
  const tiles = loop.tiling && tileGrid(loop.tiling, height, isBar);
  const picture =
      svg('svg.plane', {viewBox, 'aria-label': `The partitions of ${loop.name}`},
          shapes.map(shape => shape.region),
          svg('g.labels', tiles, shapes.map(shape => shape.lateLabel)),
          topLabels(indices.across, cuts[across]),
          !isBar && sideLabels(indices.down, cuts[down], height));
  return {picture, shapes};
}

// A plane is {regions, captions}. This gives one for each stretch between the cuts of an axis.
function splitPlane(plane, axis, number, cuts) {
  return cuts.slice(1).map((end, at) => {
    const first = cuts[at];
    const isInside = box => box[number].first <= first.at && first.at < box[number].end;
    const regions =
        plane.regions.map(region => ({...region, boxes: region.boxes.filter(isInside)}));
    const caption =
        axesText([{...axis, firstText: first.text || first.at, endText: end.text || end.at}]);
    return {regions, captions: [...plane.captions, caption]};
  });
}

// Two axes are drawn: those that are cut most, and then the longest. There is a plane for each
// stretch of the others.
function drawPlanes(loop, regions, values) {
  const cuts = loop.axes.map((_, number) => cutsOf(loop, regions, number, values));
  const length = number => cuts[number].at(-1).at - cuts[number][0].at;
  const ranked = [...cuts.keys()].sort(
      (a, b) => cuts[b].length - cuts[a].length || length(b) - length(a) || b - a);
  const [across, down] = ranked.slice(0, 2).sort((a, b) => b - a);
  let planes = [{regions, captions: []}];
  for (const number of ranked.slice(2)) {
    planes = planes.flatMap(plane => splitPlane(plane, loop.axes[number], number, cuts[number]));
  }
  return planes.map(({regions, captions}) => {
    const present = regions.filter(region => region.boxes.length);
    const isLow = down === undefined || (planes.length > 1 && present.length === 1 && !loop.tiling);
    const height = isLow ? PICTURE.bar : PICTURE.height;
    return {...drawPlane(loop, present, values, {down, across, height}), captions};
  });
}
