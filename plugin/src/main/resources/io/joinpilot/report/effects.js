// What JoinPilot's plans did to run times.

const VERDICT_TONES = new Map([['faster', 'good'], ['slower', 'bad']]);
const timeOrDash = (millis, tone) => millis ? html('span', {class: tone}, duration(millis)) : '–';

/** Opens the newer plan's latest run beside the older plan's. */
function changeLink(change) {
  const latest = plan => statements.find(s => s.plan.fingerprint === change.fingerprint && s.plan.plan_id === plan && s.facets.timed);
  const [id, beside] = [change.to_plan, change.from_plan].map(latest).map(found => found && statementId(found));
  return listLink(change.sql || change.fingerprint, 
    {fingerprint: change.fingerprint, plan: `${change.from_plan} ${change.to_plan}`, runs: 'timed', id, beside});
}

const CHANGE_COLUMNS = [
  ['Statement', changeLink, 'sql'],
  ['Runs', change => exactly(change.runs_before + change.runs), 'number'],
  ['Before', change => `${duration(change.from_millis)} by ${change.from_decider}`, 'number'],
  ['After', change => `${duration(change.to_millis)} by ${change.to_decider}`, 'number'],
  ['Time', change => badge(change.verdict === 'unclear' ? 'unclear' :
    `${Math.max(change.ratio, 1 / change.ratio).toFixed(1)}× ${change.verdict}`,
    VERDICT_TONES.get(change.verdict) ?? ''), 'number'],
];

function effectCards({effects, slower, changed}) {
  return [
    named('effects', card('Time saved and lost by rule', ranking(effects,
      'No steered statement has a run time yet. It takes JoinPilot in hive.query.lifetime.hooks.', [
        ['Rule, setting or hint', rule => listLink(rule.name, {decider: rule.name, runs: 'timed'})],
        ['Saved', rule => timeOrDash(rule.saved, 'good'), 'number'],
        ['Lost', rule => timeOrDash(rule.lost, 'bad'), 'number'],
        ['Plans faster', rule => exactly(rule.faster), 'number'],
        ['Slower', rule => exactly(rule.slower), 'number'],
        ['Unclear', rule => exactly(rule.unclear), 'number']]),
    effects.rows.some(rule => rule.unclear > 0) && quiet('A plan is unclear until it and Hive\'s own plan have both run often '
      + 'enough. joinpilot.holdout gives Hive\'s plan a share of the runs.'))),
    named('slower', card('Statements that got slower', ranking(slower, 'None that the runs can show.',
      [...CHANGE_COLUMNS, ['Lost', change => timeOrDash(change.lost, 'bad'), 'number']]))),
    named('changed', card('Plans that changed', ranking(changed, 'Each statement ran with one plan.', CHANGE_COLUMNS))),
  ];
}
