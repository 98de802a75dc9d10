// The heading, and which view is on show. A view is made once for a part and a kernel, as
// {root, update}; `update` brings it into line with the address.
'use strict';

const VIEWS = [
  {name: 'stages', title: 'Stages', make: stagesView},
  {name: 'partitions', title: 'Partitions', make: partitionsView},
  {name: 'constraints', title: 'Constraints', make: constraintsView},
  {name: 'phases', title: 'Phases', make: phasesView},
  {name: 'history', title: 'History', make: historyView},
  {name: 'c', title: 'C', make: codeView, isForWholeFile: true},
  {name: 'execution', title: 'Execution', make: executionView}
];

const madeViews = new Map();
const tabs = VIEWS.map((view, at) => html('a', {title: `Key ${at + 1}`}, view.title));
const partMenu = menu(
    'Architecture', design.parts.map((part, at) => [at + 1, part.condition || 'any other machine']),
    part => go({part}));
const kernelMenu = menu(
    'Kernel', design.parts[0].kernels.map((kernel, at) => [at + 1, kernel.name]),
    kernel => go({kernel}));
const platformNote = html('span.note.platform');

function viewKey(view) {
  return view.isForWholeFile ? view.name : [view.name, partMenu.value, kernelMenu.value].join();
}

// An element that leaves the document forgets how far it was scrolled.
function swapIn(root) {
  const main = document.querySelector('main');
  main.querySelectorAll('.scrolls').forEach(pane => pane.dataset.top = pane.scrollTop);
  fill(main, root)
      .querySelectorAll('[data-top]')
      .forEach(pane => pane.scrollTop = pane.dataset.top);
}

function show() {
  const view = VIEWS.find(({name}) => name === address.view) ?? VIEWS[0];
  const part = chosen('part', design.parts) ?? design.parts[0];
  const kernel = chosen('kernel', part.kernels) ?? part.kernels[0];
  address.view = view.name;
  partMenu.value = design.parts.indexOf(part) + 1;
  kernelMenu.value = part.kernels.indexOf(kernel) + 1;
  platformNote.textContent = platformNote.title = part.platform;
  document.title = `${design.spec.path}: ${view.title}`;

  if (!madeViews.has(viewKey(view))) madeViews.set(viewKey(view), view.make(part, kernel));
  const made = madeViews.get(viewKey(view));
  if (!made.root.isConnected) swapIn(made.root);
  made.update?.();

  // Each tab leads back to what was chosen there.
  made.address = address;
  VIEWS.forEach((other, at) => {
    const last = madeViews.get(viewKey(other))?.address;
    tabs[at].href = hashOf({...last, view: other.name, part: address.part, kernel: address.kernel});
    tabs[at].setAttribute('aria-current', other === view ? 'page' : 'false');
  });
}

function onShortcut(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches('select, input:not([type=checkbox])')) {
    if (event.key === 'Escape') event.target.blur();
  } else if (event.key === '/') {
    event.preventDefault();
    if (address.view !== 'history') go({view: 'history'});
    document.querySelector('input[type=search]').focus();
  } else if (/^[1-9]$/.test(event.key)) {
    tabs[event.key - 1]?.click();
  }
}

fill(
    document.querySelector('header'), html('h1', design.spec.path.replace(/.*\//s, '')),
    html('nav', {'aria-label': 'Views'}, tabs), kernelMenu.length > 1 && kernelMenu,
    partMenu.length > 1 && partMenu, platformNote);
addEventListener('addresschange', show);
addEventListener('keydown', onShortcut);
readAddress();
show();
