// Navigation, search and keys.

const overview = JSON.parse(byId('overview-data').textContent);
const statements = JSON.parse(byId('statement-data').textContent);
const LIST_STEP = 200;
const FILTERS = new Map([['All', () => true], ['Failover', hasFailover], ['Refused', hasRefusal], ['Failed', hasFailed]]);
let filter = 'All';

function searchText(statement) {
  const values = value => typeof value === 'string' ? value
    : typeof value === 'object' ? Object.values(value).map(values).join('\n') : '';
  return statement.text ??= values(statement).toLowerCase();
}

function select(item, statement) {
  const previous = byId('list').querySelector('[aria-current]');
  previous?.removeAttribute('aria-current');
  previous?.setAttribute('tabindex', -1);
  fill(item, {'aria-current': 'true', tabindex: 0}, []);
  byId('detail').replaceChildren(html('div', {}, statementPage(statement)));
}

/** Only the selected item is a tab stop, so that Tab goes on to the statement. */
function listItem(statement) {
  const {plan, run} = statement;
  const item = html('button', {type: 'button', class: 'item', tabindex: -1, click: () => select(item, statement)},
    html('span', {class: 'sql'}, plan.sql.slice(0, 200) || plan.query_id),
    html('span', {class: 'quiet'}, `${minute(plan.time).slice(5)} · ${plan.user} `, run && `· ${duration(run.millis)} `),
    statementBadges(statement));
  return item;
}

function extendList(found, from) {
  const items = found.slice(from, from + LIST_STEP).map(listItem);
  const more = found.length > from + LIST_STEP && html('button', {
    type: 'button',
    click: () => {
      more.remove();
      extendList(found, from + LIST_STEP).focus();
    },
  }, 'Show more');
  fill(byId('list'), {}, [items, more]);
  items[0]?.click();
  return items[0];
}

function showList() {
  const words = byId('search').value.toLowerCase().split(/\s+/).filter(Boolean);
  const found = statements.filter(FILTERS.get(filter)).filter(s => words.every(word => searchText(s).includes(word)));
  const total = overview.totals.statements;
  for (const button of byId('filters').children) button.setAttribute('aria-pressed', button.textContent === filter);
  byId('found').textContent = `${exactly(found.length)} of ${counted(statements.length, 'statement')}`
    + (total > statements.length ? ` kept from ${exactly(total)}` : '');
  byId('list').replaceChildren();
  byId('detail').replaceChildren(card('No statement matches', quiet(sampleNote(statements.length, total) || 'Try fewer words.')));
  extendList(found, 0);
}

function showAddress() {
  const [view, parameters] = location.hash.slice(1).split('?');
  const asked = new URLSearchParams(parameters);
  const listing = view === 'statements';
  byId('overview').hidden = listing;
  byId('statements').hidden = !listing;
  byId('to-overview').setAttribute('aria-current', listing ? 'false' : 'page');
  byId('to-statements').setAttribute('aria-current', listing ? 'page' : 'false');
  byId('search').value = asked.get('query') ?? '';
  filter = FILTERS.has(asked.get('filter')) ? asked.get('filter') : 'All';
  if (listing) showList();
}

/** The address holds the search, so that Back and a copied link work. */
function search(newFilter) {
  const address = `#statements?${new URLSearchParams({query: byId('search').value, filter: newFilter})}`;
  history[byId('statements').hidden ? 'pushState' : 'replaceState'](null, '', address);
  showAddress();
}

const focusSelected = () => byId('list').querySelector('[aria-current]')?.focus();

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const {key, target} = event;
  if (target === byId('search')) {
    if (key !== 'ArrowDown' && key !== 'Enter') return;
    if (byId('statements').hidden) search(filter);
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
fill(byId('filters'), {}, [...FILTERS.keys()].map(name => html('button', {type: 'button', click: () => search(name)}, name)));
byId('search').addEventListener('input', () => search(filter));
byId('theme').addEventListener('click', switchTheme);
addEventListener('keydown', onKey);
addEventListener('hashchange', () => {
  showAddress();
  scrollTo(0, 0);
  focusSelected();
});
showAddress();
