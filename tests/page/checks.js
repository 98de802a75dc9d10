// Drives the pages that tests/page.sh has written in the current directory.
'use strict';

const assert = require('node:assert/strict');
const {readFileSync} = require('node:fs');
const {Browser} = require('./browser.js');

const VIEWS = ['Stages', 'Partitions', 'Constraints', 'Phases', 'History', 'C', 'Execution'];

let browser;

async function expectTexts(selector, expected) {
  assert.deepEqual(await browser.texts(selector), expected, selector);
}

async function expectMatch(selector, pattern) {
  assert.match((await browser.texts(selector)).join('\n'), pattern);
}

function boxes(selector) {
  return browser.run(
      selector => [...document.querySelectorAll(selector)].map(
          e => ({text: e.textContent, ...e.getBoundingClientRect().toJSON()})),
      selector);
}

function overlap(a, b) {
  return a.left + 1 < b.right && b.left + 1 < a.right && a.top + 1 < b.bottom &&
      b.top + 1 < a.bottom;
}

function choose(label, value) {
  return browser.run((label, value) => {
    const select = document.querySelector(`select[aria-label="${label}"]`);
    select.value = value;
    select.dispatchEvent(new Event('change'));
  }, label, value);
}

const checks = {
  async 'the graph has every stage in its pass, and says why'() {
    await browser.open('label.html');
    for (const isWhole of [false, true]) {
      const stages = await boxes('.stage rect');
      assert.equal(stages.length > 25, isWhole);
      stages.forEach((a, at) => assert(!stages.slice(0, at).some(b => overlap(a, b))));
      await browser.click('input[type=checkbox]');
    }
    const [iterate] = await boxes('.band.iterate');
    const inside =
        (await boxes('.stage .name')).filter(box => overlap(box, iterate)).map(box => box.text);
    assert(inside.includes('next-labels') && !inside.includes('own') && !inside.includes('b'));
    await expectTexts('.home-input .name', ['a', 'threshold']);
    await browser.click('.stage .name', 'own');
    await expectTexts('aside h2', ['own']);
    await expectMatch('aside .remarks', /not inlined: /);
    await expectTexts('aside mark', ['(forall ((i m) (j n)) (+ (* i n) j 1))']);
  },

  async 'a cluster has its messages, their bytes and the reasons'() {
    await browser.open('ranks.html');
    await expectMatch('aside h2', /On 4 ranks/);
    await expectMatch('aside .transfers', /a: all of it, to every rank, for b.*120,000 bytes/);
    await expectMatch('aside .remarks', /gathered: a block of b may read any of its rows/);
    await browser.click('aside .transfers a', 'a');
    await expectMatch('aside dd', /input, split along n/);
  },

  async 'the partitions lie where their bounds say, and lead to the tree and the C'() {
    await browser.open('sobel.html', '#view=partitions');
    const [top, left, centre, right, bottom] = await boxes('.area');
    assert(top.top < centre.top && centre.top < bottom.top && top.width > centre.width);
    assert(left.left < centre.left && centre.left < right.left && left.top === centre.top);
    await expectTexts(
        'tbody td:nth-child(3)', ['scalar', 'scalar', 'threads, avx2 × 16', 'scalar', 'scalar']);
    await expectTexts('tbody td:nth-child(4)', ['640', '478', '304,964', '478', '640']);
    await browser.click('.sizes input');
    await browser.type('2');
    assert.equal((await boxes('.area')).length, 2);
    await browser.click('.region', 'bottom edge');
    await browser.click('aside a', 'Its components');
    await expectMatch('.tree .chosen', /bottom edge i == m - 1/);
    await expectMatch('details:has(> summary .chosen)', /componentw of s = 0/);
    await browser.click('.tree summary .row', 'centre');
    await browser.click('details:has(> summary .chosen) .row', 'componentw of s');
    await expectMatch('aside .after', /%abs q/);
    await browser.click('.tree a', 'b_centre_avx2');
    await expectMatch('.code .chosen', /^static void sobel_paper_b_centre_avx2\(/);
  },

  async 'other shapes, several kernels and several architectures'() {
    await browser.open('shapes.html', '#view=partitions');
    assert.equal(new Set((await boxes('.area')).map(box => box.top)).size, 1);
    await expectTexts('tbody td:nth-child(4)', ['1', '1,022', '1']);
    const ran = [];
    for (const part of [1, 2, 3]) {
      await choose('Architecture', part);
      ran.push((await browser.texts('tbody td:nth-child(3)'))[1].split(' ')[0]);
    }
    assert.deepEqual(ran.sort(), ['neon', 'scalar', 'sse2']);
    await choose('Kernel', 2);
    await expectTexts('tbody td:nth-child(4)', ['66', '12', '66']);
    await choose('Kernel', 3);
    await expectTexts('.canvas h3', ['For 0 ≤ k < n']);
    await choose('Kernel', 4);
    await expectMatch('main', /no loop/);
    await browser.open('shapes.html', '#view=c');
    await browser.click('.code .line', 'vaddq');
    await browser.click('.behind summary', 'vaddq');
    await browser.click('.behind .brief a');
    await expectMatch('aside h2', /^vaddq/);
  },

  async 'a GPU has tiles with halos'() {
    await browser.open('gpu.html', '#view=partitions');
    await expectMatch('.tiles', /tile of \d+ × \d+.* with halo/);
    await expectTexts('tbody td:nth-child(4)', ['1,044,484', '4,092']);
    await expectTexts('.cut.side title', ['0', '1', 'm - 1', 'm']);
    await browser.click('tbody a', 'border');
    await browser.click('aside a', '_border');
    await expectMatch('.code .chosen', /_border\(/);
  },

  async 'each phase shows its program'() {
    await browser.open('sobel.html', '#view=phases');
    await browser.click('.phase-list a', 'logical');
    await expectMatch('.term', /\(%partition "top edge" edge \(%over \(i 0 1\) \(j 0 n\)\)\)/);
    assert.doesNotMatch((await browser.texts('.term'))[0], /%strips/);
    await browser.press('ArrowDown');
    await expectMatch('.term', /\(%strips avx2\)/);
    await expectMatch('.term .head', /%strips/);
    await expectMatch('.term .faded', /%isqrt/);
  },

  async 'the history is searched by rule, phase and term'() {
    await browser.open('sobel.html');
    await browser.press('/');
    await browser.type('root-THROUGH');
    await expectTexts('.firing b', ['root-through-f32']);
    await browser.press('ArrowDown');
    await expectMatch('.before', /^\(%isqrt A\)$/);
    await expectMatch('.after', /%sqrt/);
    await expectMatch('aside .excerpt', /^packs\/core\/\S+\.pack:\d+.*\(rule root-through-<FLOAT>/);
    await expectMatch('aside .instance', /\(rule root-through-f32/);
    await browser.type('synthetic');
    await expectTexts('.firing b', ['slice', 'strip']);
    await browser.type('synthetic (%strips _)');
    await expectTexts('.firing b', ['strip']);
    await browser.type('(%strips _ _)');
    await expectTexts('.firing b', []);
    await browser.open('sobel.html', '#view=history&phase=check&rule=w');
    await browser.click('.firing');
    await expectMatch('aside .excerpt', /^sobel-paper.ins:12.*\(Defcomponent w \(s /);
  },

  async 'a long history makes few elements, and all of it is searched'() {
    await browser.open('long.html', '#view=history&rule=tick');
    await expectMatch('.count', /^100,000 of/);
    assert((await boxes('.firing')).length < 50);
    await browser.click('.firing');
    await browser.press('End');
    await expectTexts('.after', ['99999']);
    await browser.press('/');
    await browser.type('(765 43)');
    await expectTexts('.firing code', ['(765 43)', '76543']);
  },

  async 'a line of the C leads to the spec and the rules behind it'() {
    await browser.open('sobel.html', '#view=c');
    assert.equal(
        (await browser.texts('.code .line')).join('\n') + '\n', readFileSync('sobel.c', 'utf8'));
    await browser.click('.code .line', '= _mm256_sqrt_ps');
    await expectMatch('.spec .chosen mark', /^\(isqrt /);
    const rules = await browser.texts('.behind summary b');
    for (const rule of ['isqrt', 'root-through-f32', '_mm256_sqrt_ps'])
      assert(rules.includes(rule), rule);
    assert(!rules.includes('unroll'));
    await expectMatch('.about', /Made forb: centre/);
    await browser.click('.behind summary', 'root-through');
    await browser.click('.behind [open] .brief a');
    await expectMatch('aside h2', /^root-through-f32/);
    await browser.run(() => new Promise(done => (onhashchange = () => done(), history.back())));
    await expectMatch('.code .chosen', /_mm256_sqrt_ps/);

    await browser.click('.code .line', '= _mm256_sub_epi16');
    await expectMatch('.spec mark', /^\(⊕ a sp?\)$/);
    await expectMatch('.behind', /⊕.*unroll.*_mm256_sub_epi16/);
    await expectMatch('.nearby summary b', /^w$/m);
    await browser.open('sobel.html', await browser.run(() => location.hash));
    await expectMatch('.code .chosen', /_mm256_sub_epi16/);
    await browser.click('.code .line', 'pthread_create');
    await expectMatch('.about .excerpt', /^packs\/targets\/posix.pack:\d+.*pthread_create/);
  },

  async 'a line of the spec leads to its C'() {
    await browser.open('label.html', '#view=c');
    await browser.click('.spec .line', '(= own');
    await expectMatch('.code .related', /own_row\[j\] = /);
    assert(!(await browser.texts('.code .related')).some(line => line.includes('threshold')));
  },

  async 'the tasks of a team stand side by side'() {
    await browser.open('tasks.html', '#view=execution');
    await expectTexts('.band .name', ['Team 1']);
    const [frame] = await boxes('.band rect');
    const nodes = await boxes('.stage');
    const tasks = nodes.filter(node => overlap(node, frame));
    assert.deepEqual(tasks.map(task => task.top), Array(3).fill(tasks[0].top));
    nodes.forEach((a, at) => assert(!nodes.slice(at + 1).some(b => overlap(a, b)), a.text));
    await browser.open('tasks.html', '#view=execution&node=6');
    await expectMatch('aside dl', /recurrence \(n\).*1 of team 1/s);
  },

  async 'markup stays text'() {
    await browser.open('markup.html');
    await expectTexts('h1', ['"><img src=x onerror=alert(1)>\ufffd.ins']);
    await expectMatch('.stage .name', /<img\/src=x>\n<!--<script>\n<\/script>/);
    for (const key of VIEWS.keys()) {
      await browser.press(String(key + 1));
      await expectTexts('[aria-current=page]', [VIEWS[key]]);
      await expectTexts('img, main script, b b', []);
    }
    await browser.press(String(VIEWS.indexOf('C') + 1));
    const lines = await browser.texts('.spec .line');
    assert.equal(lines[0], readFileSync('markup.ins', 'utf8').split('\n')[0]);
    assert.equal(lines.at(-1), `; \u2028 ${'\ufffd'.repeat(6)} end`);
    await browser.open('markup.html', '#view=history&q=<op>&rule=<op>');
    await browser.click('.firing');
    await expectTexts('aside .doc', ['<a href="javascript:alert(6)">doc</a>']);
    await expectMatch('aside .excerpt', /; <\/style><\/script><img src=x onerror=alert\(5\)>/);
  },

  async 'the policy refuses markup and loading'() {
    await browser.open('markup.html');
    await assert.rejects(browser.run(() => document.body.innerHTML = '<b></b>'), /TrustedHTML/);
    const refused =
        await browser.run(() => new Promise(done => {
                            addEventListener(
                                'securitypolicyviolation',
                                event => event.effectiveDirective === 'img-src' && done(true));
                            Object.assign(new Image(), {
                              src: 'data:image/svg+xml,<svg xmlns="http://www.w3.org/2000/svg"/>',
                              onload: () => done(false)
                            });
                          }));
    assert(refused);
    browser.complaints = [];
    browser.requests = [];
  },

  async 'a narrow, dark window and a wrong address'() {
    await browser.resize(380, 700);
    await browser.prefer('dark');
    await browser.open('sobel.html', '#view=x&part=9&kernel=-1&stage=length&line=1e9');
    for (const key of VIEWS.keys()) {
      await browser.press(String(key + 1));
      assert.equal(await browser.run(() => document.documentElement.scrollWidth), 380, VIEWS[key]);
    }
    assert.match(
        await browser.run(() => getComputedStyle(document.body).backgroundColor), /^rgb\(\d\d, /);
  }
};

async function main() {
  browser = await Browser.start('profile');
  for (const [name, check] of Object.entries(checks)) {
    try {
      await check();
      assert.deepEqual(browser.complaints, []);
      assert.deepEqual(browser.requests.filter(url => !/^file:.*\.html$/.test(url)), []);
    } catch (error) {
      console.error(`FAIL: ${name}\n`, error, browser.complaints);
      process.exitCode = 1;
    }
    browser.complaints = [];
  }
  await browser.stop();
}

main();
