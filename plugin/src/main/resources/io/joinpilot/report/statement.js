// One statement: its SQL, its stages, and each join's sizes against the budget.

const OUTCOME_TONES = new Map([['applied', 'good'], ['refused', 'warn'], ['unmatched', 'warn']]);

const statementBadges = statement => eventsOf(statement).map(event =>
  badge(event === 'retry' ? `attempt ${statement.plan.attempt}` : event === 'explain' ? 'EXPLAIN' : event, EVENTS.get(event)[0]));

function ending(statement) {
  const {plan, run} = statement;
  if (run) return `${run.status} after ${duration(run.millis)}`;
  return rejectedBy(statement) ? `rejected by ${rejectedBy(statement)}` : plan.explain ? 'not run' : 'no run record';
}

const rewriteWords = ({on, note}) => on ? `${on} ${note}` : note;

function failureCause(ran, budget) {
  if (ran.cut_off) return `Its hash table was cut off at its share of the ${bytes(budget)} budget. `;
  return ran.out_of_memory ? 'Its hash table ran out of memory. ' : '';
}

function attemptLinks(statement) {
  const link = (step, words) => {
    const other = otherAttempt(statement, step);
    return other && html('p', {}, listLink(`${words}: attempt ${other.plan.attempt}, which ${ending(other)}`, {id: statementId(other)}));
  };
  return [link(-1, 'The try before'), link(1, 'Hive ran it again')];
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
    ({...input, actual: ran?.inputs[i] ?? {}, hashed: ran?.inputs[i]?.broadcast ?? input.broadcast}));
  const changed = ran?.strategy && ran.strategy !== join.strategy;
  return card(
    [`Join ${join.id} `, html('span', {class: 'quiet'}, join.type, join.keys.length > 0 && ` on ${join.keys.join(' and ')}`)],
    html('p', {},
      rejectedBy(statement) ? [html('b', {}, 'Not run'), ': rejected by ', html('b', {}, rejectedBy(statement)), '. ']
        : [html('b', {}, strategyName(join.strategy)), ` in ${join.stage}, decided by `, html('b', {}, join.decided_by), '. '],
      changed && ['Ran as ', html('b', {}, strategyName(ran.strategy).toLowerCase()), ran.stage && ` in ${ran.stage}`, '. '],
      rewritesOf(join).filter(rewrite => !rewrite.on).map(({note}) => `${note[0]?.toUpperCase()}${note.slice(1)}. `),
      (ran?.output_rows ?? join.output_rows) !== undefined
        && `${roughly(ran?.output_rows ?? join.output_rows)} rows ${ran?.output_rows === undefined ? 'expected' : 'given'}. `,
      ran?.tasks && `${counted(ran.tasks, 'task')}${ran.busiest_share ? `, the busiest with ${percent(ran.busiest_share)} of the rows` : ''}. `,
      ran?.broadcast_failed && [badge('broadcast failed', 'bad'), failureCause(ran, budget)],
      html('span', {class: 'quiet'}, join.reason)),
    table([
      ['Input', input => [html('b', {}, input.alias), ` ${input.table ?? input.reads.join(', ')} `,
        input.hashed && badge('hashed', 'accent'), 
        rewritesOf(join).filter(rewrite => rewrite.on === input.alias).map(({note}) => badge(note, 'accent'))]],
      ['Statistics', input => badge(input.stats, ['fresh', 'unchecked'].includes(input.stats) ? '' : 'warn')],
      ['Est. rows', input => roughly(input.rows), 'number'],
      ...inputs.some(input => input.actual.rows !== undefined) ? [['Actual', input => countOf(input.actual), 'number']] : [],
      ...inputs.some(input => input.key_skew) ? [['Key skew', input => input.key_skew ? percent(input.key_skew) : '–', 'number']] : [],
      ['On disk', input => bytes(input.size), 'number'],
      [budget > 0 ? `If hashed, against the ${bytes(budget)} budget` : 'If hashed', input => budgetBar(input, budget)],
    ], inputs),
    join.requests.map(requestLine));
}

function stageTimes({run}) {
  const times = Object.entries(run?.stage_millis ?? {}).map(([stage, millis]) => `${stage} ${duration(millis)}`);
  return times.join(' · ') || undefined;
}

function statementPage(statement, chooser, comparison) {
  const {plan, branches} = statement;
  return [
    card([plan.query_id, ' ', statementBadges(statement)],
      quiet(`${minute(plan.time)} UTC · ${plan.user} · ${engineName(plan.engine)} · ${ending(statement)} · shape `,
        listLink(plan.fingerprint, {fingerprint: plan.fingerprint}), ` · plan ${plan.plan_id}`, plan.query_name && ` · ${plan.query_name}`),
      html('pre', {tabindex: 0, role: 'group', 'aria-label': 'SQL'}, plan.sql),
      plan.warnings.map(warning => html('p', {}, badge('warning', 'warn'), warning)),
      plan.unmatched.map(requestLine),
      attemptLinks(statement),
      chooser && html('p', {}, chooser)),
    comparison,
    card('Stages', stageGraph(statement), stageTimes(statement) && quiet(stageTimes(statement)), branches.map(branch => html('p', {},
      html('b', {}, `${branch.stage} chose ${branch.chosen.join(', ') || 'nothing'}`),
      branch.reason && html('span', {class: 'quiet'}, `: ${branch.reason}`)))),
    plan.joins.map(join => joinCard(statement, join)),
  ];
}
