// The program after each phase.
'use strict';

function phasesView(part) {
  const firings = groupBy(part.firings, firing => firing.phase);
  const firingCount = phase => counted(firings.get(phase)?.length ?? 0, 'firing');
  const rows = part.phases.map(phase => {
    const size = counted(countUses([phase.result]).size, 'term');
    const note = html('span.note', `${size}, ${firingCount(phase)}`);
    return html('a.row', {href: hashOf({phase: phase.name})}, html('b', phase.name), note);
  });
  const current = () => Math.max(0, part.phases.findIndex(phase => phase.name === address.phase));
  const onkeydown = arrowKeys(current, () => rows.length, at => {
    go({phase: part.phases[at].name}, {isSmallStep: true});
    rows[at].focus();
  });
  const list = html('nav.scrolls.phase-list', {'aria-label': 'Phases', onkeydown}, rows);
  const program = html('div.scrolls.program', {tabindex: 0});
  const fadeBox = checkbox('Fade what this phase left alone', true, () => update());
  const summary = html('span');

  function update() {
    const [previous, phase] = [part.phases[current() - 1], part.phases[current()]];
    const faded = previous && fadeBox.control.checked ? countUses([previous.result]) : new Set();
    markOnly(list, 'chosen', [rows[current()]]);
    const toHistory = link({view: 'history', phase: phase.name}, `Its ${firingCount(phase)} →`);
    fill(summary, firings.has(phase) && toHistory);
    fill(
        program, excerptBlock(phase.declaration),
        factList([['Steps', phase.steps.join(', ')], ['Gives', phase.grammar]]),
        previous?.result === phase.result && html('p.note', 'This phase changed nothing.'),
        termBlock(phase.result, {width: columnsIn(program), faded}));
    program.scrollTop = 0;
  }

  const section = html('section', html('div.tools', fadeBox, summary), program);
  return {root: html('div.split.phases', list, section), update};
}
