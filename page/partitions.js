// A picture of a loop's partitions over its array. Margins are drawn wide enough to be labelled.
'use strict';

const PICTURE = {
  width: 660,
  height: 400,
  bar: 90,
  left: 96,
  top: 44,
  character: 6.6,
  line: 15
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

// Slices are drawn as lines across, and strips as lines down.
function syntheticLines(partition, {x, y, width, height}, isBar) {
  const steps = (length, step) => {
    const count = Math.round(length / step);
    return Array.from({length: Math.max(0, count - 1)}, (_, at) => (at + 1) * length / count);
  };
  const down = step => steps(width, step).map(at => `M${x + at},${y}v${height}`).join('');
  const across = step => steps(height, step).map(at => `M${x},${y + at}h${width}`).join('');
  return [
    partition.routines.some(routine => routine.width > 1) && svg('path.strips', {d: down(14)}),
    hasConstraint(partition, 'slices') && svg('path.slices', {d: isBar ? down(130) : across(50)})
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
      svg('text.name', {x: x + wide / 2, y: y + high / 2 - 2}, `tile of ${tile.join(' × ')}`),
      svg('text.note', {x: x + wide / 2, y: y + high / 2 + 13},
          hasHalo ? `${region.join(' × ')} with halo` : 'for one block'));
}

function threadsAndVectors(partition) {
  const {tiling, pass} = partition.loop;
  if (tiling) return `${partition.hole ? '1' : tiling.patch.join(' × ')} for a thread`;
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

function regionShape(partition, rectangles, isBar) {
  const d = rectangles.map(r => `M${r.x},${r.y}h${r.width}v${r.height}h${- r.width}z`).join('');
  const area = r => r.width * r.height;
  let passed = rectangles.reduce((sum, r) => sum + area(r), 0) / 2;
  const middle = partition.hole ? rectangles[0] :
                                  rectangles.find(r => (passed -= area(r)) <= 0) ?? rectangles[0];
  const isWhole = rectangles.length === 1;
  const isStepped = !isWhole && !partition.hole;
  const label = regionLabel(
      partition, middle.x + middle.width / 2, middle.y + middle.height / 2,
      ...isStepped ? [Math.max(middle.width, 110), 3 * PICTURE.line + 2] :
                     [middle.width, middle.height]);
  const region =
      svg('a.region',
          {href: hashOf(partitionFields('partitions', partition)), 'data-kind': partition.kind},
          svg('title', `${partition.name}: ${partition.condition || 'the whole loop'}`),
          svg('path.area', {d}), isWhole && syntheticLines(partition, middle, isBar),
          !isStepped && label);
  // The label of a thin diagonal overlaps its neighbours, so it is drawn after them.
  return {partition, region, label: isStepped && label};
}

function cutLabels(cuts, isAcross) {
  const room = isAcross ? 16 : Math.floor((PICTURE.left - 10) / PICTURE.character);
  return cuts.filter(cut => cut.text)
      .map(
          ({pixel, text}) =>
              svg(isAcross ? 'text.cut' : 'text.cut.side',
                  isAcross ? {x: pixel, y: -8} : {x: -8, y: pixel + 4}, svg('title', text),
                  shortened(text, room)));
}

// One plane of the loop. `down` is undefined for a loop of one axis.
function drawPlane(loop, regions, values, down, across, isLow) {
  const cuts = loop.axes.map((_, number) => cutsOf(loop, regions, number, values));
  const isEven = hasTriangles(loop);
  const isBar = down === undefined;
  const height = isBar || isLow ? PICTURE.bar : PICTURE.height;
  const margin = loop.tiling ? 0.13 : 0.3;
  const xs = placeCuts(cuts[across], PICTURE.width, margin, isEven);
  const ys = !isBar && placeCuts(cuts[down], height, margin, isEven);
  const rectangle = box => {
    const [x, y] = [xs.get(box[across].first), isBar ? 0 : ys.get(box[down].first)];
    return {
      x,
      y,
      width: xs.get(box[across].end) - x,
      height: (isBar ? height : ys.get(box[down].end)) - y
    };
  };
  const shapes =
      regions.filter(({boxes}) => boxes.length)
          .map(({partition, boxes}) => regionShape(partition, boxes.map(rectangle), isBar));
  const index = number => atomText(loop.axes[number].index);
  const viewBox = `${- PICTURE.left} ${- PICTURE.top} ${PICTURE.width + PICTURE.left + 56} ${
      height + PICTURE.top + 12}`;
  const picture =
      svg('svg.plane', {viewBox, 'aria-label': `The partitions of ${loop.name}`},
          shapes.map(shape => shape.region),
          svg('g.labels', loop.tiling && tileGrid(loop.tiling, height, isBar),
              shapes.map(shape => shape.label)),
          cutLabels(cuts[across], true),
          svg('text.axis', {x: PICTURE.width / 2, y: -26}, `${index(across)} →`), !isBar && [
            cutLabels(cuts[down], false),
            svg('text.axis', {x: -40, y: height / 2 + 4}, `${index(down)} ↓`)
          ]);
  return {picture, shapes};
}

// Two axes are drawn: those that are cut most, and then the longest. There is a plane for each
// stretch of the other axes.
function drawPlanes(loop, regions, values) {
  const cuts = loop.axes.map((_, number) => cutsOf(loop, regions, number, values));
  const length = number => cuts[number].at(-1).at - cuts[number][0].at;
  const ranked = [...cuts.keys()].sort(
      (a, b) => cuts[b].length - cuts[a].length || length(b) - length(a) || b - a);
  const [across, down] = ranked.slice(0, 2).sort((a, b) => b - a);
  let planes = [{regions, captions: []}];
  for (const number of ranked.slice(2)) {
    planes = planes.flatMap(plane => cuts[number].slice(1).map((end, at) => {
      const first = cuts[number][at];
      const isInside = box => box[number].first <= first.at && first.at < box[number].end;
      const bounds = {
        ...loop.axes[number],
        firstText: first.text || first.at,
        endText: end.text || end.at
      };
      return {
        regions: plane.regions.map(region => ({...region, boxes: region.boxes.filter(isInside)})),
        captions: [...plane.captions, axesText([bounds])]
      };
    }));
  }
  return planes.map(({regions, captions}) => {
    const isLow =
        planes.length > 1 && !loop.tiling && regions.filter(({boxes}) => boxes.length).length === 1;
    return {...drawPlane(loop, regions, values, down, across, isLow), captions};
  });
}

function pictureKey(planes) {
  const has = selector => planes.some(({picture}) => picture.querySelector(selector));
  return [
    'Not to scale. ', has('.region .slices') && 'Dashed lines stand for the threads\' slices. ',
    has('.strips') && 'Faint lines stand for strips of vectors.',
    has('.tiles') && 'A patch that is not wholly in the centre is done as border.'
  ];
}

function partitionTable(regions) {
  const total = elementsIn(regions.flatMap(region => region.boxes));
  const row = ({partition, boxes}) => html(
      'tr',
      html(
          'td', html('i', {'data-kind': partition.kind}),
          link(partitionFields('partitions', partition), partition.name)),
      html('td', partition.condition), html('td', threadsAndVectors(partition)),
      html('td.number', elementsIn(boxes).toLocaleString('en')),
      html('td.number', total > 0 && `${(100 * elementsIn(boxes) / total).toFixed(1)}%`));
  return html(
      'table',
      html(
          'thead',
          html(
              'tr', ['Partition', 'Where', 'Runs as'].map(text => html('th', text)),
              ['Elements', 'Share'].map(text => html('th.number', text)))),
      html('tbody', regions.map(row)));
}

function constraintFacts(constraints) {
  return constraints.map(({kind, text}) => [kind[0].toUpperCase() + kind.slice(1), text]);
}

function routineFacts(routines) {
  return ['Routines', routines.map(routine => html('div', routineText(routine)))];
}

function partitionDetails(partition) {
  return [
    html('h2', partition.name), factList([
      ['Where', partition.condition || 'the whole loop'], ...constraintFacts(partition.constraints),
      ['Body', !partition.hasClone && 'shares the general routine, with every test'],
      routineFacts(partition.routines),
      ['Element', partition.bodyText && html('code', shortened(partition.bodyText, 240))]
    ]),
    html(
        'p',
        link(
            partitionFields('constraints', partition),
            'Its components, in the tree of constraints →'))
  ];
}

function loopDetails(loop) {
  const pass = loop.pass;
  return [
    html('h2', `The loop of ${loop.name}`), factList([
      ['Fills', stageLinks(loop.stages)], ['Over', axesText(loop.axes)], ['In', pass.title],
      ...constraintFacts(pass.constraints), routineFacts(pass.routines)
    ]),
    remarkList([...loop.remarks, ...pass.remarks])
  ];
}

// A loop that is not cut is drawn as one partition.
function partitionsToDraw(loop) {
  const whole = {
    name: 'whole',
    kind: 'whole',
    loop,
    number: 0,
    axes: loop.axes,
    condition: '',
    hasClone: true,
    constraints: loop.pass.constraints,
    routines: loop.pass.routines
  };
  return loop.partitions.length ? loop.partitions : [whole];
}

function sizeFields(loop, values, onChange) {
  const max = hasTriangles(loop) ? MOST_ROWS : 2 ** 26;
  return [...values].map(([term, value]) => {
    const oninput = ({target}) => {
      if (!target.value || !target.validity.valid) return;
      values.set(term, target.valueAsNumber);
      onChange();
    };
    return html(
        'label', `${flatText(term, 24)} `,
        html('input', {type: 'number', value, min: 0, max, oninput}));
  });
}

function partitionsView(part, kernel) {
  const loops = kernel.loops.filter(loop => loop.axes.length);
  if (!loops.length) return {root: html('p.empty', 'This kernel has no loop over an array.')};
  const label = loop => `${loop.pass.title}: ${shortened(loop.name, 30)} (${
      counted(partitionsToDraw(loop).length, 'partition')})`;
  const loopMenu =
      menu('Loop', loops.map(loop => [loop.number + 1, label(loop)]), loop => go({loop}));
  const fields = html('span.sizes');
  const canvas = html('div.scrolls.canvas');
  const details = html('aside.scrolls');
  const mostCut = loops.reduce((a, b) => b.partitions.length > a.partitions.length ? b : a);
  let shown, values, shapes;

  function mark() {
    const partition = chosen('partition', shown.partitions);
    markOnly(canvas, 'chosen', [
      ...shapes.filter(shape => shape.partition === partition).map(shape => shape.region),
      canvas.querySelector('tbody').rows[partition?.number]
    ]);
    fill(details, partition && partitionDetails(partition), loopDetails(shown));
  }

  function draw() {
    const regions = partitionsToDraw(shown).map(partition => regionOf(partition, values));
    const planes =
        regions.some(region => region.boxes.length) ? drawPlanes(shown, regions, values) : [];
    shapes = planes.flatMap(plane => plane.shapes);
    fill(
        canvas,
        planes.map(
            ({
              picture,
              captions
            }) => [captions.length > 0 && html('h3', `For ${captions.join(', ')}`), picture]),
        html('p.note', planes.length ? pictureKey(planes) : 'The loop is empty at these sizes.'),
        partitionTable(regions));
    mark();
  }

  function update() {
    const loop = loops.find(loop => loop === chosen('loop', kernel.loops)) ?? mostCut;
    if (loop === shown) return mark();
    shown = loop;
    values = exampleValues(loop);
    loopMenu.value = loop.number + 1;
    fill(fields, sizeFields(loop, values, draw));
    draw();
  }

  const tools = html('div.tools', loopMenu, fields);
  return {root: html('div.split.partitions', html('section', tools, canvas), details), update};
}
