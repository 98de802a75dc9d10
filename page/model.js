// The design, as src/explain/page_data.c wrote it, with its numbers turned into references. A term
// stays a number: see terms.js.
'use strict';

const design = JSON.parse(document.querySelector('script[type="application/json"]').textContent);

design.files.forEach((file, number) => {
  file.number = number;
  file.lines = file.text.replace(/\r?\n$/, '').split(/\r?\n/);
});

design.spec = design.files[design.spec];

design.places = design.places.map(([file, line, column, lastLine, endColumn]) => {
  return {file: design.files[file], line, column, lastLine, endColumn};
});

// Rows and columns, where one row goes without saying.
function sizeText([rows, columns]) {
  return rows === 1 ? `${columns}` : `${rows} × ${columns}`;
}

// A loop that a GPU does by tiles has two partitions: its centre, and the border around that.
function tiledPartitions(loop) {
  const {axes, condition, body, bodyText, tile, patch} = loop.tiling;
  const routines = name => loop.pass.routines.filter(
      routine => routine.comment.startsWith(`${loop.stages[0].name}: `) &&
          routine.name.includes(`_${name}`));
  const tiles = {kind: 'tiles', text: `a block takes ${sizeText(tile)} elements`};
  const patches = {kind: 'patches', text: `a thread takes ${sizeText(patch)} at a time`};
  const common = {hasClone: true, components: []};
  const centre = {
    ...common,
    name: 'centre',
    kind: 'centre',
    axes,
    condition,
    body,
    bodyText,
    constraints: [tiles, patches],
    routines: routines('centre')
  };
  const border = {
    ...common,
    name: 'border',
    kind: 'edge',
    axes: loop.axes,
    hole: axes,
    condition: 'outside the centre',
    body: loop.body,
    constraints: [tiles],
    routines: routines('border')
  };
  return condition ? [centre, border] : [{...centre, name: 'whole', kind: 'whole'}];
}

function linkPasses(kernel, passes) {
  for (const pass of passes) {
    pass.states = pass.states.map(number => kernel.stages[number]);
    pass.title =
        pass.number ? `${kernel.isOnDevice ? 'Launch' : 'Pass'} ${pass.number}` : 'Iterate';
    pass.position = kernel.allPasses.push(pass) - 1;
    for (const loop of pass.loops) {
      loop.pass = pass;
      loop.number = kernel.loops.push(loop) - 1;
      loop.stages = loop.stages.map(number => kernel.stages[number]);
      loop.stages.forEach(stage => stage.loop = loop);
      if (loop.tiling) loop.partitions = tiledPartitions(loop);
      loop.partitions.forEach((partition, number) => Object.assign(partition, {loop, number}));
    }
    linkPasses(kernel, pass.steps);
  }
}

function linkKernel(kernel) {
  kernel.stages.forEach(stage => stage.readers = []);
  for (const stage of kernel.stages) {
    stage.where = design.places[stage.where];
    stage.hosts = stage.hosts.map(number => kernel.stages[number]);
    stage.reads = stage.reads.map(number => kernel.stages[number]);
    stage.reads.forEach(read => read.readers.push(stage));
  }
  kernel.allPasses = [];
  kernel.loops = [];
  linkPasses(kernel, kernel.passes);
}

for (const part of design.parts) {
  part.kernels.forEach(linkKernel);
  part.firings = part.firings.map(([phase, rule, before, after, where], number) => {
    return {number, phase, rule: part.rules[rule], before, after, where: design.places[where]};
  });
  part.firings.forEach(firing => firing.phase = part.phases[firing.phase] ?? {name: 'load'});
}

design.lines = design.lines.map(([text, part, where, piece, firings], number) => {
  return {
    number,
    text,
    part,
    where: design.places[where],
    piece: design.pieces[piece],
    firings: firings.map(firing => design.parts[part].firings[firing])
  };
});
