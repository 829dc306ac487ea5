// What a statement can be filtered by. A filter matches a whole value, never a part of one.

const joinAsRun = ({run}, join) => run?.joins.find(ran => ran.id === join.id);
const strategyAsRun = (statement, join) => joinAsRun(statement, join)?.strategy ?? join.strategy;
const countOf = ({rows, partial}) => `${partial ? '≥ ' : ''}${roughly(rows)}`;
const inputsOf = ({plan}) => plan.joins.flatMap(join => join.inputs);
const statementId = ({plan}) => `${plan.query_id}.${plan.attempt}`;

const deciders = statement => [...new Set(statement.deciders.flat())];
const rewritesOf = join => join.rewrites ?? [];
const rejectedBy = ({facets}) => facets.rejected_by;
const wasCutOff = ({run}) => !!run?.joins.some(join => join.cut_off);

const otherAttempt = ({plan}, step) =>
  statements.find(other => other.plan.query_id === plan.query_id && other.plan.attempt === plan.attempt + step);

/** Each with the tone of its badge. */
const EVENTS = new Map([
  ['failed', ['bad', ({run}) => run?.status === 'failed']],
  ['rejected', ['bad', rejectedBy]],
  ['cut off', ['bad', wasCutOff]],
  ['failover', ['bad', ({facets}) => facets.failed_over]],
  ['refused', ['warn', ({facets}) => facets.refusals.length > 0]],
  ['skewed', ['warn', ({facets}) => facets.skewed.length > 0]],
  ['retry', ['warn', ({plan}) => plan.attempt > 1]],
  ...[...new Set(statements.flatMap(({plan}) => plan.joins.flatMap(rewritesOf)).map(rewrite => rewrite.name))]
    .map(name => [name.replaceAll('_', ' '), ['accent', ({plan}) => plan.joins.flatMap(rewritesOf).some(rewrite => rewrite.name === name)]]),
  ['holdout', ['', ({plan}) => plan.holdout]],
  ['observe', ['', ({plan}) => plan.mode === 'observe']],
  ['explain', ['', ({plan}) => plan.explain]],
]);

const eventsOf = statement => [...EVENTS].filter(([, [, happened]]) => happened(statement)).map(([name]) => name);

/** By its name in the address, a statement's values. */
const FACETS = new Map([
  ['table', statement => inputsOf(statement).flatMap(input => input.reads)],
  ['engine', ({plan}) => [plan.engine]],
  ['strategy', statement => rejectedBy(statement) ? [] : statement.plan.joins.flatMap(join => [strategyAsRun(statement, join), join.strategy])],
  ['plan', ({plan}) => [plan.plan_id]],
  ['runs', statement => [statement.run && 'all', statement.facets.timed && 'timed', !statement.plan.explain && !rejectedBy(statement) && 'begun']],
  ['event', eventsOf],
  ['fingerprint', ({plan}) => [plan.fingerprint]],
  ['decider', deciders],
  ['source', ({plan}) => [...plan.joins.flatMap(join => join.requests), ...plan.unmatched].map(request => request.source)],
  ['refusal', ({facets}) => facets.refusals],
  ['failover', ({facets}) => facets.failovers],
  ['skewed', ({facets}) => facets.skewed],
  ['unanalyzed', statement => inputsOf(statement).flatMap(input => input.unanalyzed)],
]);

/** Words that most statements have somewhere, and that a reader means exactly. */
const PHRASES = [
  ...[...STRATEGIES].filter(([key]) => key !== 'other').map(([key, name]) => [name.toLowerCase(), 'strategy', key])
    .sort((a, b) => b[0].length - a[0].length),
  ...[...EVENTS.keys()].map(name => [name, 'event', name]),
  ['backup', 'event', 'failover'],
  ['cut-off', 'event', 'cut off'],
  ...['conditional joins', 'conditional join', 'conditional'].map(phrase => [phrase, 'strategy', 'conditional']),
  ...['mapreduce', 'mr'].map(phrase => [phrase, 'engine', 'mr']),
  ['tez', 'engine', 'tez'],
];

function searchText(statement) {
  const values = value => typeof value === 'string' ? value
    : typeof value === 'object' ? Object.values(value).map(values).join('\n') : '';
  return statement.text ??= values(statement).toLowerCase();
}

function searchFor(query) {
  let rest = ` ${query.toLowerCase().split(/\s+/).join(' ')} `;
  const exact = PHRASES.filter(([phrase]) => rest !== (rest = rest.replace(` ${phrase} `, ' ')));
  const words = rest.split(' ').filter(Boolean);
  return statement => exact.every(([, facet, value]) => FACETS.get(facet)(statement).includes(value))
    && words.every(word => searchText(statement).includes(word));
}

/** URLSearchParams, unlike encodeURIComponent, accepts half of a surrogate pair. */
const addressOf = asked => `#statements?${new URLSearchParams(Object.entries(asked).filter(([, value]) => value))}`;
const listLink = (text, asked) => html('a', {href: addressOf(asked)}, text);
