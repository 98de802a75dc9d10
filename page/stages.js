// The view of the stages: their graph, and what was decided for each.
'use strict';

const HOMES = {
  input: 'input',
  output: 'output',
  inlined: 'inlined',
  register: 'one number',
  ring: 'ring of rows',
  scratch: 'whole, in scratch',
  heap: 'whole, on the heap',
  table: 'constant table',
  shared: 'tile in shared memory',
  device: 'whole, on the device'
};

function isMinor(stage) {
  return !stage.isNamed && !stage.loop && ['inlined', 'register'].includes(stage.home);
}

function stageDetails(kernel, stage) {
  const transfers = (kernel.cluster?.transfers ??
                     []).filter(transfer => [transfer.array, transfer.for].includes(stage.name));
  const loop = stage.loop;
  const views = !loop ? [] : loop.axes.length ? ['partitions', 'constraints'] : ['constraints'];
  const facts = factList([
    ['Holds', `${stage.type} ${stage.shape}`], ['Loop', stage.kind], ['Kept', stage.place],
    ['Reads', stageLinks(stage.reads)], ['Read by', stageLinks(stage.readers)],
    ['Computed in', stageLinks(stage.hosts)], [loop?.pass.title, loop?.pass.method],
    ['See', joined(views.map(view => link({view, loop: loop.number + 1}, `its ${view}`)))]
  ]);
  return [
    html('p', link({}, '← The whole kernel')), html('h2', stage.name), facts,
    transferList(kernel, transfers), remarkList(remarksOn(stage)), placeBlock(stage.where)
  ];
}

function kernelDetails(part, kernel) {
  const stages = counted(kernel.stages.filter(stage => stage.home !== 'input').length, 'stage');
  const passes = counted(kernel.allPasses.filter(pass => pass.number).length, 'pass', 'passes');
  const subjects = [
    [kernel.name, kernel.remarks],
    ...kernel.stages.map(stage => [stageLinks([stage]), stage.remarks]),
    ...kernel.loops.map(loop => [stageLinks(loop.stages), loop.remarks]),
    ...kernel.allPasses.map(pass => [pass.title, pass.remarks])
  ].filter(([, remarks]) => remarks.length);
  return [
    html('h2', kernel.name), factList([
      ['Function', html('code', kernel.function)], ['Platform', part.platform],
      ['Design', `${stages} in ${passes}`], ['Scratch', kernel.scratch]
    ]),
    kernel.cluster && clusterDetails(kernel), subjects.length > 0 && html('h2', 'Remarks'),
    subjects.map(([subject, remarks]) => [html('h4', subject), remarkList(remarks)])
  ];
}

function stagesLegend(stages, isOnCluster) {
  const title = home => isOnCluster ? HOMES[home].replace('whole, ', '') : HOMES[home];
  const entry = (style, text) => html('span', html(`i.${style}`), text);
  const homes = Object.keys(HOMES).filter(home => stages.some(stage => stage.home === home));
  return html(
      'span.legend', homes.map(home => entry(`home-${home}`, title(home))),
      stages.some(stage => remarksOn(stage).length) && entry('remarked', 'remark'));
}

function stagesView(part, kernel) {
  const MOST_SHOWN_IN_FULL = 16, SMALLEST_FITTED = 0.7;
  const canvas = html('div.scrolls.canvas');
  const details = html('aside.scrolls');
  let drawing, scale;
  const zoom = wanted => {
    scale = Math.max(0.1, Math.min(3, wanted));
    drawing.picture.style.width = `${drawing.width * scale}px`;
  };
  const draw = showsAll => {
    drawing = drawStages(kernel, kernel.stages.filter(stage => showsAll || !isMinor(stage)));
    fill(canvas, drawing.picture);
    zoom(Math.max(SMALLEST_FITTED, Math.min(1, (canvas.clientWidth - 40) / drawing.width)));
  };
  const minorBox = checkbox('Unnamed values', kernel.stages.length <= MOST_SHOWN_IN_FULL, on => {
    draw(on);
    update();
  });
  const tools = html(
      'div.tools', button('−', () => zoom(scale / 1.25), 'Zoom out'),
      button('+', () => zoom(scale * 1.25), 'Zoom in'), kernel.stages.some(isMinor) && minorBox,
      stagesLegend(kernel.stages, kernel.cluster));

  function update() {
    const stage = chosen('stage', kernel.stages);
    if (!drawing || (stage && !drawing.nodes.has(stage))) {
      draw(minorBox.control.checked ||= Boolean(stage && isMinor(stage)));
    }
    const node = drawing.nodes.get(stage);
    const near = drawing.edges.filter(({path}) => path[0] === node || path.at(-1) === node);
    markOnly(canvas, 'chosen', [node?.shape, ...near.map(edge => edge.shape)]);
    reveal(node?.shape);
    fill(details, stage ? stageDetails(kernel, stage) : kernelDetails(part, kernel));
  }

  return {root: html('div.split.stages', html('section', tools, canvas), details), update};
}
