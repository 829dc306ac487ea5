// Builds elements and words. Text from the log only ever becomes a text node.

const STRATEGIES = new Map([
  ['map', 'Map join'],
  ['bucket_map', 'Bucket map join'],
  ['sort_merge_bucket', 'Sort-merge-bucket join'],
  ['partitioned_hash', 'Partitioned hash join'],
  ['shuffle', 'Shuffle join'],
  ['conditional', 'Conditional join'],
  ['other', 'Other'],
]);

const byId = id => document.getElementById(id);
const overview = JSON.parse(byId('overview-data').textContent);
const statements = JSON.parse(byId('statement-data').textContent);
const engineName = engine => engine === 'mr' ? 'MapReduce' : engine === 'tez' ? 'Tez' : engine;
const strategyName = strategy => STRATEGIES.get(strategy) ?? strategy;

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child || child === 0) element.append(child);
  }
  return element;
}

const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

const quiet = (...text) => html('p', {class: 'quiet'}, text);
const badge = (text, tone) => html('span', {class: `badge ${tone}`}, text);
const card = (title, ...body) => html('section', {class: 'card'}, html('h2', {}, title), body);
const named = (id, element) => fill(element, {id}, []);

/** An option is [value, text]. The first, with no value, is the label. */
function dropDown(id, label, options, chosen, choose) {
  const menu = html('select', {id, 'aria-label': label, change: () => choose(menu.value)},
    [['', label], ...options].map(([value, text]) => html('option', {value}, text)));
  menu.value = chosen ?? '';
  return menu;
}

/** A column is [heading, cell of a row, optional class]. */
function table(columns, rows) {
  const headings = columns.map(([heading, , style = '']) => html('th', {scope: 'col', class: style}, heading));
  const cells = row => columns.map(([heading, cell, style = '']) => html('td', {class: style, 'data-heading': heading}, html('div', {}, cell(row))));
  return html('div', {class: 'scroll'}, html('table', {},
    html('thead', {}, html('tr', {}, headings)),
    html('tbody', {}, rows.map(row => html('tr', {}, cells(row))))));
}

function scaled(amount, units) {
  if (amount === undefined) return 'unknown';
  let unit = 0;
  for (; amount >= 999.95 && unit < units.length - 1; unit++) amount /= 1000;
  return Number(amount.toFixed(1)) + units[unit];
}

const bytes = amount => scaled(amount, [' B', ' KB', ' MB', ' GB', ' TB', ' PB', ' EB']);
const roughly = amount => scaled(amount, ['', 'K', 'M', 'B', 'T']);
const exactly = (amount = 0) => amount.toLocaleString('en-US');
const counted = (amount, noun) => `${exactly(amount)} ${noun}${amount === 1 ? '' : 's'}`;
const percent = share => `${Math.round(100 * share)}%`;
const minute = time => time.slice(0, 16).replace('T', ' ');

function duration(millis) {
  if (millis < 1000) return `${Math.round(millis)} ms`;
  if (millis < 120e3) return `${(millis / 1e3).toFixed(1)} s`;
  if (millis < 7200e3) return `${(millis / 60e3).toFixed(1)} min`;
  return `${(millis / 3600e3).toFixed(1)} h`;
}
