// Navigation, the list and keys. The address holds all state, so that reload, Back and a copied link work.

const LIST_STEP = 200;
const MENUS = ['table', 'engine', 'strategy', 'event'];
const ORDERS = new Map([['longest', 'Longest first'], ['shortest', 'Shortest first']]);

const asked = () => Object.fromEntries(new URLSearchParams(location.hash.split('?').slice(1).join('?')));
const isListing = () => location.hash.startsWith('#statements');
let listed = {key: null, found: []};

/** Typing and arrow keys replace the address; any other step can be taken back. */
function go(changes, replace = false) {
  history[replace && isListing() ? 'replaceState' : 'pushState'](null, '', addressOf({...asked(), ...changes}));
  showAddress();
}

const narrow = (changes, replace) => go({...changes, id: '', beside: ''}, replace);

function matching(wanted) {
  const query = (wanted.query ?? '').trim();
  // A query id names its statement whatever filters are left over.
  const byQueryId = statements.filter(statement => query && statement.plan.query_id === query);
  const filters = [...FACETS].filter(([name]) => wanted[name]);
  const found = byQueryId.length ? byQueryId : statements.filter(searchFor(query))
    .filter(statement => filters.every(([name, values]) => (name === 'plan' ? wanted.plan.split(' ') : [wanted[name]])
      .some(value => values(statement).includes(value))));
  const sign = wanted.sort === 'longest' ? -1 : 1;
  return ORDERS.has(wanted.sort) ? found.toSorted((a, b) => !a.run - !b.run || sign * (a.run?.millis - b.run?.millis || 0)) : found;
}

function showFilters(wanted) {
  const focused = document.activeElement.id;
  const menu = name => dropDown(`by-${name}`, `Any ${name}`,
    [...new Set([...statements.flatMap(FACETS.get(name)), wanted[name]])].filter(Boolean).sort()
      .map(value => [value, name === 'strategy' ? strategyName(value) : name === 'engine' ? engineName(value) : value]),
    wanted[name], value => narrow({[name]: value}));
  const chips = [...FACETS.keys()].filter(name => wanted[name] && !MENUS.includes(name)).map(name =>
    html('button', {type: 'button', class: 'chip', click: () => narrow({[name]: ''})}, `${name}: ${wanted[name]} ✕`));
  byId('filters').replaceChildren(...MENUS.map(menu),
    dropDown('by-time', 'Newest first', [...ORDERS], wanted.sort, sort => narrow({sort})), ...chips);
  if (focused.startsWith('by-')) byId(focused).focus();
}

/** Only the selected item is a tab stop, so that Tab goes on to the statement. */
function listItem(statement) {
  const {plan, run} = statement;
  const how = rejectedBy(statement) ? [`Rejected by ${rejectedBy(statement)}`] : plan.joins.map((join, i) =>
    `${strategyName(strategyAsRun(statement, join))} by ${statement.deciders[i].join(', ') || 'hive'}`);
  const choose = event => go({id: statementId(statement), beside: ''}, event.detail === 0);
  return html('button', {type: 'button', class: 'item', tabindex: -1, click: choose},
    html('span', {class: 'sql'}, plan.query_name ?? (plan.sql.slice(0, 200) || plan.query_id)),
    html('span', {class: 'how'}, [...new Set(how)].join('; ')),
    html('span', {class: 'quiet'}, `${minute(plan.time).slice(5)} · ${plan.user} `, run && `· ${duration(run.millis)} `),
    statementBadges(statement));
}

function extendList(count) {
  const list = byId('list');
  list.querySelector('.more')?.remove();
  const from = list.children.length;
  const showMore = () => {
    const first = list.children.length - 1;
    extendList(first + LIST_STEP);
    list.children[first].focus();
    list.children[first].click();
  };
  fill(list, {}, [listed.found.slice(from, count).map(listItem),
    listed.found.length > Math.max(from, count) && html('button', {type: 'button', class: 'more', click: showMore}, 'Show more')]);
}

function showList(wanted) {
  const key = addressOf({...wanted, id: '', beside: ''});
  if (key === listed.key) return;
  listed = {key, found: matching(wanted)};
  const total = overview.totals.statements;
  showFilters(wanted);
  byId('found').textContent = `${exactly(listed.found.length)} of ${counted(statements.length, 'statement')}`
    + (total > statements.length ? ` kept from ${exactly(total)}` : '');
  byId('list').replaceChildren();
  extendList(LIST_STEP);
}

function nothingFound({query = ''}) {
  const unfiltered = matching({query}).length;
  return card('No statement matches', unfiltered > 0
    ? html('p', {}, listLink(`${counted(unfiltered, 'statement')} without the filters`, {query}))
    : quiet(sampleNote(statements.length, overview.totals.statements) || 'Try fewer words.'));
}

function notListed({id}) {
  byId('list').querySelector('[aria-current]')?.removeAttribute('aria-current');
  byId('list').firstChild?.setAttribute('tabindex', 0);
  return card('That statement is not here', statements.some(statement => statementId(statement) === id)
    ? html('p', {}, 'The filters hide it. ', listLink('Open it without them', {id}))
    : quiet(`This page does not hold ${id}. `, sampleNote(statements.length, overview.totals.statements) || 'The link may be to another report.'));
}

function showSelected(wanted) {
  const index = wanted.id ? listed.found.findIndex(statement => statementId(statement) === wanted.id) : 0;
  const statement = listed.found[index];
  if (index < 0) return byId('detail').replaceChildren(notListed(wanted));
  if (!statement) return byId('detail').replaceChildren(nothingFound(wanted));
  if (index >= byId('list').querySelectorAll('.item').length) extendList(index + 1);
  const previous = byId('list').querySelector('[aria-current]');
  previous?.removeAttribute('aria-current');
  previous?.setAttribute('tabindex', -1);
  const item = fill(byId('list').children[index], {'aria-current': 'true', tabindex: 0}, []);
  const beside = statements.find(other => statementId(other) === wanted.beside);
  const choose = id => {
    go({id: statementId(statement), beside: id});
    byId('beside').focus();
  };
  byId('detail').replaceChildren(html('div', {}, statementPage(statement,
    otherRunChooser(statement, beside, choose), beside && sideBySide(statement, beside))));
  item.scrollIntoView({block: 'nearest'});
  scrollTo(0, 0);
}

function showAddress() {
  const [wanted, listing] = [asked(), isListing()];
  byId('overview').hidden = listing;
  byId('statements').hidden = !listing;
  byId('to-overview').setAttribute('aria-current', listing ? 'false' : 'page');
  byId('to-statements').setAttribute('aria-current', listing ? 'page' : 'false');
  byId('search').value = wanted.query ?? '';
  if (listing) {
    showList(wanted);
    showSelected(wanted);
  }
}

const focusSelected = () => byId('list').querySelector('[aria-current]')?.focus({preventScroll: true});
const search = () => narrow({query: byId('search').value}, true);

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const {key, target} = event;
  if (target === byId('search')) {
    if (key !== 'ArrowDown' && key !== 'Enter') return;
    if (!isListing()) search();
    focusSelected();
  } else if (key === '/') {
    byId('search').focus();
    byId('search').select();
  } else if (target.parentElement === byId('list') && (key === 'ArrowDown' || key === 'ArrowUp')) {
    const next = key === 'ArrowDown' ? target.nextElementSibling : target.previousElementSibling;
    next?.focus();
    next?.click();
  } else {
    return;
  }
  event.preventDefault();
}

function switchTheme() {
  const {style} = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  style.colorScheme = dark ? 'light' : 'dark';
}

if (overview.first) byId('period').textContent = `${minute(overview.first)} to ${minute(overview.last)} UTC`;
fill(byId('overview'), {}, overviewPage(overview, statements.length));
byId('search').addEventListener('input', search);
byId('theme').addEventListener('click', switchTheme);
addEventListener('keydown', onKey);
let drawnAt = innerWidth;
addEventListener('resize', () => {
  if (innerWidth === drawnAt) return;
  drawnAt = innerWidth;
  byId('timeline')?.parentElement.replaceWith(timelineCard(overview));
  const shown = listed.found.find(statement => statementId(statement) === asked().id) ?? listed.found[0];
  if (isListing() && shown) byId('detail').querySelector('.graph')?.replaceWith(stageGraph(shown));
});
addEventListener('hashchange', () => {
  showAddress();
  scrollTo(0, 0);
  focusSelected();
});
showAddress();
