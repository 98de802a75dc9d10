// All that is chosen on the page is in the hash of its address, such as #view=c&line=40, so that a
// link can be shared and the browser's Back button works. Positions there count from 1.
'use strict';

let address = {};

function readAddress() {
  address = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

// The hash for these fields, in the part and the kernel that are on show.
function hashOf(fields) {
  const all = {view: address.view, part: address.part, kernel: address.kernel, ...fields};
  return `#${new URLSearchParams(Object.entries(all).filter(([, value]) => value))}`;
}

// The item of a list that a field of the address names, if any.
function chosen(field, items) {
  return items[Number(address[field]) - 1];
}

// Small steps, such as typing, leave no entry for the Back button.
function go(fields, {isSmallStep = false} = {}) {
  const hash = hashOf(fields);
  history[isSmallStep ? 'replaceState' : 'pushState'](null, '', hash);
  address = Object.fromEntries(new URLSearchParams(hash.slice(1)));
  dispatchEvent(new Event('addresschange'));
}

function link(fields, ...children) {
  return html('a', {href: hashOf(fields)}, children);
}

addEventListener('hashchange', () => {
  readAddress();
  dispatchEvent(new Event('addresschange'));
});
