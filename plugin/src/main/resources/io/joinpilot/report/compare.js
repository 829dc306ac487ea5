// Two runs of one statement, side by side.

const MOST_OTHER_RUNS = 100;

function joinSummary(statement, join) {
  const ran = joinAsRun(statement, join);
  const hashed = join.inputs.filter((input, i) => ran?.inputs[i]?.broadcast ?? input.broadcast).map(input => input.alias);
  const strategy = strategyName(strategyAsRun(statement, join));
  if (ran?.broadcast_failed) return `${strategy}; hashing ${hashed.join(', ')} by ${join.decided_by} failed`;
  return [strategy, hashed.length > 0 && `${hashed.join(', ')} hashed`,
    ...rewritesOf(join).map(rewriteWords), `by ${join.decided_by}`].filter(Boolean).join(', ');
}

/** By name, what there is to say of one run. Joins are known by their inputs, as their numbers may differ. */
function runFacts(statement) {
  const {plan, run} = statement;
  const facts = new Map([
    ['Query', plan.query_id],
    ['When', `${minute(plan.time)} UTC`],
    ['Engine', engineName(plan.engine)],
    ['Attempt', `${plan.attempt}`],
    ['Outcome', ending(statement)],
    ['Waited in a queue', run?.queued_millis === undefined ? undefined : duration(run.queued_millis)],
    ['Plan', `${plan.plan_id} by ${deciders(statement).join(', ') || 'hive'}`]]);
  for (const join of plan.joins) {
    let name = join.inputs.map(input => input.alias).join(' + ');
    while (facts.has(name)) name += '′';
    const counts = joinAsRun(statement, join)?.inputs ?? [];
    facts.set(name, joinSummary(statement, join));
    facts.set(`${name}: rows`, join.inputs.map((input, i) => 
      counts[i]?.rows === undefined ? `${roughly(input.rows)} estimated` : `${countOf(counts[i])} counted`).join(' + '));
    facts.set(`${name}: on disk`, join.inputs.map(input => bytes(input.size)).join(' + '));
  }
  return facts.set('Stages', stageTimes(statement));
}

function sideBySide(one, other) {
  const [left, right] = [one, other].map(runFacts);
  const names = [...new Set([...left.keys(), ...right.keys()])].filter(name => left.get(name) ?? right.get(name));
  const cell = facts => name => html(left.get(name) === right.get(name) ? 'span' : 'b', {}, facts.get(name) ?? '–');
  return named('comparison', card('Side by side',
    table([['', name => name, 'quiet'], ['This run', cell(left)], ['The other run', cell(right)]], names)));
}

function otherRunChooser(statement, beside, choose) {
  const others = statements.filter(other => other !== statement && other.plan.fingerprint === statement.plan.fingerprint);
  const offered = [...new Set([...others.slice(0, MOST_OTHER_RUNS), beside])].filter(Boolean);
  const label = other => `${minute(other.plan.time)} · ${engineName(other.plan.engine)}${other.plan.attempt > 1 ? ` · attempt ${other.plan.attempt}` : ''}`
    + ` · ${ending(other)} · by ${deciders(other).join(', ') || 'hive'}`;
  return offered.length > 0 && dropDown('beside', 'Set beside another run',
    offered.map(other => [statementId(other), label(other)]), beside && statementId(beside), choose);
}
