// Headless Chromium, driven through its debugging protocol over a pipe. Clicks and keys are real
// input events, so what is hidden or covered cannot be clicked.
'use strict';

const {spawn} = require('node:child_process');
const {writeFileSync} = require('node:fs');
const {pathToFileURL} = require('node:url');

const KEY_CODES = {
  Enter: 13,
  Escape: 27,
  End: 35,
  Home: 36,
  ArrowUp: 38,
  ArrowDown: 40
};

class Browser {
  // `profile` is an empty directory for Chromium's own files.
  static async start(profile) {
    const browser = new Browser(profile);
    const {targetId} = await browser.send('Target.createTarget', {url: 'about:blank'});
    const attached = await browser.send('Target.attachToTarget', {targetId, flatten: true});
    browser.sessionId = attached.sessionId;
    for (const domain of ['Page', 'Runtime', 'Log', 'Network']) {
      await browser.send(`${domain}.enable`);
    }
    await browser.resize(1280, 800);
    return browser;
  }

  constructor(profile) {
    const flags = [
      '--headless', '--no-sandbox', '--disable-gpu', '--disable-dev-shm-usage', '--no-first-run',
      '--disable-background-networking', '--disable-component-update', '--disable-extensions',
      '--remote-debugging-pipe', `--user-data-dir=${profile}`
    ];
    this.child = spawn('chromium', flags, {stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe']});
    this.waiting = new Map();
    this.sent = 0;
    this.complaints = [];  // exceptions, dialogs, and what the console says
    this.requests = [];    // the address of everything that was loaded
    this.ended = new Promise(resolve => this.child.on('exit', resolve));
    this.ended.then(() => this.waiting.forEach(({reject}) => reject(new Error('Chromium ended'))));
    let unread = '';
    this.child.stdio[4].setEncoding('utf8').on('data', text => {
      const messages = (unread + text).split('\0');
      unread = messages.pop();
      messages.forEach(message => this.receive(JSON.parse(message)));
    });
  }

  send(method, params = {}) {
    const id = ++this.sent;
    this.child.stdio[3].write(
        JSON.stringify({id, method, params, sessionId: this.sessionId}) + '\0');
    return new Promise((resolve, reject) => this.waiting.set(id, {resolve, reject}));
  }

  receive({id, result, error, method, params}) {
    if (id) {
      const {resolve, reject} = this.waiting.get(id);
      this.waiting.delete(id);
      error ? reject(new Error(error.message)) : resolve(result);
    } else if (method === 'Page.loadEventFired') {
      this.onLoad?.();
    } else if (method === 'Network.requestWillBeSent') {
      this.requests.push(params.request.url);
    } else if (method === 'Runtime.exceptionThrown') {
      this.complaints.push(params.exceptionDetails.exception.description);
    } else if (method === 'Log.entryAdded') {
      this.complaints.push(params.entry.text);
    } else if (method === 'Page.javascriptDialogOpening') {
      this.complaints.push(`a dialog opened: ${params.message}`);
      this.send('Page.handleJavaScriptDialog', {accept: false});
    }
  }

  // Loads the file anew, even if only the hash differs.
  async open(file, hash = '') {
    for (const url of ['about:blank', pathToFileURL(file).href + hash]) {
      const loaded = new Promise(resolve => this.onLoad = resolve);
      await this.send('Page.navigate', {url});
      await loaded;
    }
    await this.settle();
  }

  // The result of a function that is run in the page.
  async run(action, ...values) {
    const expression = `(${action})(...${JSON.stringify(values)})`;
    const {result, exceptionDetails} =
        await this.send('Runtime.evaluate', {expression, returnByValue: true, awaitPromise: true});
    if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
    return result.value;
  }

  // Waits until the page has answered what was done to it.
  settle() {
    return this.run(() => new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve))));
  }

  texts(selector) {
    return this.run(
        selector => [...document.querySelectorAll(selector)].map(e => e.textContent), selector);
  }

  // Clicks the first element that matches the selector and holds the text.
  async click(selector, text = '') {
    const place = await this.run(async (selector, text) => {
      const found =
          [...document.querySelectorAll(selector)].find(e => e.textContent.includes(text));
      if (!found) throw new Error(`no ${selector} holds "${text}"`);
      found.scrollIntoView({block: 'nearest'});
      await new Promise(requestAnimationFrame);
      const box = found.getClientRects()[0];
      return {x: box.left + Math.min(box.width / 2, 40), y: box.top + Math.min(box.height / 2, 10)};
    }, selector, text);
    for (const type of ['mousePressed', 'mouseReleased']) {
      await this.send('Input.dispatchMouseEvent', {type, button: 'left', clickCount: 1, ...place});
    }
    await this.settle();
  }

  async press(key) {
    const windowsVirtualKeyCode = KEY_CODES[key];
    const text = key === 'Enter' ? '\r' : key.length === 1 ? key : undefined;
    await this.send('Input.dispatchKeyEvent', {type: 'keyDown', key, text, windowsVirtualKeyCode});
    await this.send('Input.dispatchKeyEvent', {type: 'keyUp', key, windowsVirtualKeyCode});
    await this.settle();
  }

  // Replaces the text of the field that has the focus.
  async type(text) {
    await this.run(() => document.activeElement.select());
    await this.send('Input.insertText', {text});
    await this.settle();
  }

  resize(width, height) {
    return this.send(
        'Emulation.setDeviceMetricsOverride', {width, height, deviceScaleFactor: 1, mobile: false});
  }

  prefer(scheme) {
    return this.send(
        'Emulation.setEmulatedMedia', {features: [{name: 'prefers-color-scheme', value: scheme}]});
  }

  async photograph(file) {
    const {data} = await this.send('Page.captureScreenshot');
    writeFileSync(file, Buffer.from(data, 'base64'));
  }

  async stop() {
    this.sessionId = undefined;
    this.send('Browser.close').catch(() => {});
    await this.ended;
  }
}

module.exports = {Browser};
