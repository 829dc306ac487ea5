// One statement: its SQL, its stages, and each join's sizes against the budget.

const OUTCOME_TONES = new Map([['applied', 'good'], ['refused', 'warn'], ['unmatched', 'warn']]);

const joinAsRun = ({run}, join) => run?.joins.find(ran => ran.id === join.id);
const hasFailed = ({run}) => run?.status === 'failed';
const hasFailover = ({run}) => !!run && (run.backups_run.length > 0 || run.joins.some(join => join.broadcast_failed));
const hasRefusal = ({plan}) => plan.joins.some(join => join.requests.some(request => request.outcome === 'refused'));

function statementBadges(statement) {
  const {plan} = statement;
  return [
    hasFailed(statement) && badge('failed', 'bad'),
    hasFailover(statement) && badge('failover', 'bad'),
    hasRefusal(statement) && badge('refused', 'warn'),
    plan.explain && badge('EXPLAIN', ''),
    plan.mode === 'observe' && badge('observe', ''),
    plan.attempt > 1 && badge(`attempt ${plan.attempt}`, ''),
  ];
}

/** The budget's mark stands at the same place in every bar, so that bars compare. */
function budgetBar({memory, hashed}, budget) {
  if (memory === undefined || budget <= 0) return bytes(memory);
  const share = memory / budget;
  const words = share > 1 ? 'over budget' : `${share < 0.01 ? '<1' : Math.round(share * 100)}%`;
  const tone = share > 1 ? 'over' : '';
  return html('div', {class: 'budget'},
    html('div', {class: 'track', 'aria-hidden': 'true'},
      html('div', {class: `level ${tone} ${hashed ? 'hashed' : ''}`, style: `width:${Math.min(100, share * 75)}%`})),
    html('span', {}, bytes(memory), html('span', {class: 'quiet'}, ` · ${words}`)));
}

function requestLine({outcome, source, action, input, reason}) {
  return html('p', {}, badge(outcome, OUTCOME_TONES.get(outcome) ?? ''),
    html('b', {}, source), ` ${action} ${input}`, reason && html('span', {class: 'quiet'}, `: ${reason}`));
}

function joinCard(statement, join) {
  const {budget} = statement.plan;
  const ran = joinAsRun(statement, join);
  const inputs = join.inputs.map((input, i) =>
    ({...input, actual: ran?.inputs[i]?.rows, hashed: ran?.inputs[i]?.broadcast ?? input.broadcast}));
  const changed = ran?.strategy && ran.strategy !== join.strategy;
  return card(
    [`Join ${join.id} `, html('span', {class: 'quiet'}, join.type, join.keys.length > 0 && ` on ${join.keys.join(' and ')}`)],
    html('p', {},
      html('b', {}, strategyName(join.strategy)), ` in ${join.stage}, decided by `, html('b', {}, join.decided_by), '. ',
      changed && ['Ran as ', html('b', {}, strategyName(ran.strategy).toLowerCase()), ran.stage && ` in ${ran.stage}`, '. '],
      ran?.broadcast_failed && badge('broadcast failed', 'bad'),
      html('span', {class: 'quiet'}, join.reason)),
    table([
      ['Input', input => [html('b', {}, input.alias), ` ${input.table ?? input.reads.join(', ')} `, input.hashed && badge('hashed', 'accent')]],
      ['Statistics', input => badge(input.stats, input.stats === 'fresh' ? '' : 'warn')],
      ['Est. rows', input => roughly(input.rows), 'number'],
      ...inputs.some(input => input.actual !== undefined) ? [['Actual', input => roughly(input.actual), 'number']] : [],
      ['On disk', input => bytes(input.size), 'number'],
      [budget > 0 ? `If hashed, against the ${bytes(budget)} budget` : 'If hashed', input => budgetBar(input, budget)],
    ], inputs),
    join.requests.map(requestLine));
}

function statementPage(statement) {
  const {plan, branches, run} = statement;
  const ending = run ? `${run.status} after ${duration(run.millis)}` : plan.explain ? 'not run' : 'no run record';
  return [
    card([plan.query_id, ' ', statementBadges(statement)],
      quiet(`${minute(plan.time)} UTC · ${plan.user} · ${plan.engine} · ${ending} · shape `, searchLink(plan.fingerprint)),
      html('pre', {tabindex: 0, role: 'group', 'aria-label': 'SQL'}, plan.sql),
      plan.warnings.map(warning => html('p', {}, badge('warning', 'warn'), warning)),
      plan.unmatched.map(requestLine)),
    card('Stages', stageGraph(statement), branches.map(branch => html('p', {},
      html('b', {}, `${branch.stage} chose ${branch.chosen.join(', ') || 'nothing'}`),
      branch.reason && html('span', {class: 'quiet'}, `: ${branch.reason}`)))),
    plan.joins.map(join => joinCard(statement, join)),
  ];
}
