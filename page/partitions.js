// The view of a loop's partitions: their picture, their sizes, and what was made for each.
'use strict';

function pictureKey(planes) {
  const has = selector => planes.some(({picture}) => picture.querySelector(selector));
  return [
    'Not to scale. ', has('.region .slices') && 'Dashed lines stand for the threads\' slices. ',
    has('.strips') && 'Faint lines stand for strips of vectors.',
    has('.tiles') && 'A patch that is not wholly in the centre is done as border.'
  ];
}

function planeBlock({picture, captions}) {
  return [captions.length > 0 && html('h3', `For ${captions.join(', ')}`), picture];
}

function partitionTable(regions) {
  const total = elementsIn(regions.flatMap(region => region.boxes));
  const row = ({partition, boxes}) => {
    const name = link(partitionFields('partitions', partition), partition.name);
    const count = elementsIn(boxes);
    return html(
        'tr', html('td', html('i', {'data-kind': partition.kind}), name),
        html('td', partition.condition), html('td', threadsAndVectors(partition)),
        html('td.number', count.toLocaleString('en')),
        html('td.number', total > 0 && `${(100 * count / total).toFixed(1)}%`));
  };
  const headings = [
    ['Partition', 'Where', 'Runs as'].map(text => html('th', text)),
    ['Elements', 'Share'].map(text => html('th.number', text))
  ];
  return html('table', html('thead', html('tr', headings)), html('tbody', regions.map(row)));
}

function constraintFacts(constraints) {
  return constraints.map(({kind, text}) => [kind[0].toUpperCase() + kind.slice(1), text]);
}

function routineFacts(routines) {
  return ['Routines', routines.map(routine => html('div', routineText(routine)))];
}

function partitionFacts(partition) {
  return [
    ['Where', partition.condition || 'the whole loop'], ...constraintFacts(partition.constraints),
    ['Body', !partition.hasClone && 'shares the general routine, with every test'],
    routineFacts(partition.routines)
  ];
}

function partitionDetails(partition) {
  const element = partition.bodyText && html('code', shortened(partition.bodyText, 240));
  const toTree = link(partitionFields('constraints', partition), 'Its components, in the tree →');
  const facts = factList([...partitionFacts(partition), ['Element', element]]);
  return [html('h2', partition.name), facts, html('p', toTree)];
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
  const label = loop => {
    const count = counted(partitionsToDraw(loop).length, 'partition');
    return `${loop.pass.title}: ${shortened(loop.name, 30)} (${count})`;
  };
  const loopMenu =
      menu('Loop', loops.map(loop => [loop.number + 1, label(loop)]), loop => go({loop}));
  const fields = html('span.sizes');
  const canvas = html('div.scrolls.canvas');
  const details = html('aside.scrolls');
  const mostCut = best(loops, loop => loop.partitions.length);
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
    const key = planes.length ? pictureKey(planes) : 'The loop is empty at these sizes.';
    fill(canvas, planes.map(planeBlock), html('p.note', key), partitionTable(regions));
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
