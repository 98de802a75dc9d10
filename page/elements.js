// Making elements. A string only ever becomes a text node or an attribute's value, and the page's
// policy refuses any attempt to parse one as HTML.
'use strict';

// Children are elements, strings or numbers, and may be nested in arrays; null,
// undefined and false are left out.
function fill(element, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) {
    if (child != null && child !== false) fragment.append(child);
  }
  element.replaceChildren(fragment);
  return element;
}

function furnish(element, classes, children) {
  if (classes.length) element.setAttribute('class', classes.join(' '));
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) {
      element.addEventListener(name.slice(2), value);
    } else if (value != null && value !== false) {
      element.setAttribute(name, value);
    }
  }
  return fill(element, children);
}

// html('a.big.red', {href, onclick}, 'text', child...). The attributes are optional.
function html(description, ...children) {
  const [tag, ...classes] = description.split('.');
  return furnish(document.createElement(tag), classes, children);
}

function svg(description, ...children) {
  const [tag, ...classes] = description.split('.');
  return furnish(document.createElementNS('http://www.w3.org/2000/svg', tag), classes, children);
}

// `choices` are pairs of a value and its label.
function menu(label, choices, onChoice) {
  return html(
      'select', {'aria-label': label, onchange: event => onChoice(event.target.value)},
      choices.map(([value, text]) => html('option', {value}, text)));
}

function button(text, onclick, label) {
  return html('button', {onclick, 'aria-label': label}, text);
}

function checkbox(label, checked, onChange) {
  const box = html('input', {type: 'checkbox', checked, onchange: () => onChange(box.checked)});
  return html('label', box, ` ${label}`);
}

// Gives the class to these elements, and takes it from all others under `root`.
function markOnly(root, name, elements) {
  root.querySelectorAll(`.${name}`).forEach(element => element.classList.remove(name));
  elements.forEach(element => element?.classList.add(name));
}

// Brings an element to the middle of the pane that scrolls it, unless it is in sight.
function reveal(element) {
  const pane = element?.closest('.scrolls');
  if (!pane) return;
  const box = element.getBoundingClientRect();
  const frame = pane.getBoundingClientRect();
  if (box.top < frame.top || box.bottom > frame.top + pane.clientHeight) {
    pane.scrollTop += box.top - frame.top - Math.max(8, (pane.clientHeight - box.height) / 2);
  }
  if (element instanceof SVGElement && (box.left < frame.left || box.right > frame.right)) {
    pane.scrollLeft += box.left - frame.left - (pane.clientWidth - box.width) / 2;
  }
}

// Rows of one height, in blocks that the browser lays out only when they are in sight.
function inBlocks(rows) {
  const ROWS_IN_BLOCK = 100;
  const blocks = [];
  for (let at = 0; at < rows.length; at += ROWS_IN_BLOCK) {
    const own = rows.slice(at, at + ROWS_IN_BLOCK);
    blocks.push(html('div.block', {style: `--rows: ${own.length}`}, own));
  }
  return blocks;
}

// A key handler for a list. `position` gives the chosen row or -1, and `count` how many there are.
function arrowKeys(position, count, choose) {
  const steps =
      {ArrowUp: -1, ArrowDown: 1, PageUp: -20, PageDown: 20, Home: -Infinity, End: Infinity};
  return event => {
    if (!(event.key in steps) || !count()) return;
    event.preventDefault();
    choose(Math.max(0, Math.min(count() - 1, position() + steps[event.key])));
  };
}

function counted(number, noun, plural = `${noun}s`) {
  return `${number.toLocaleString('en')} ${number === 1 ? noun : plural}`;
}

function shortened(text, most) {
  const characters = [...text.slice(0, 2 * most + 2)];
  return characters.length > most ? `${characters.slice(0, most - 1).join('')}…` : text;
}

// Lines of at most so many characters.
function wrapped(text, most) {
  const lines = [''];
  for (const word of text.split(' ')) {
    const longer = `${lines.at(-1)} ${word}`.trim();
    longer.length <= most || !lines.at(-1) ? lines[lines.length - 1] = longer : lines.push(word);
  }
  return lines.map(line => shortened(line, most));
}

// The first item with the highest score.
function best(items, scoreOf) {
  const scores = items.map(scoreOf);
  return items[scores.indexOf(Math.max(...scores))];
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    groups.has(key) ? groups.get(key).push(item) : groups.set(key, [item]);
  }
  return groups;
}
