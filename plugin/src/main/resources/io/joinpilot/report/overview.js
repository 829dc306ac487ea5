// The figures of the whole log.

const FIRST_ROWS = 6;

function tiles({totals, unanalyzed}) {
  const tile = (label, amount, note, tone = '', words = exactly) => html('div', {class: 'card tile'},
    html('span', {class: 'quiet'}, label),
    html('strong', {class: amount ? tone : ''}, words(amount)),
    html('span', {class: 'quiet'}, note));
  return html('div', {id: 'tiles'},
    tile('Time saved', totals.saved, 'against Hive\'s own plans', 'good', duration),
    tile('Time lost', totals.lost, 'in plans that were slower', 'bad', duration),
    tile('Statements', totals.statements, `${exactly(totals.explains)} EXPLAIN, ${exactly(totals.failed)} failed${totals.rejected ? `, ${exactly(totals.rejected)} rejected` : ''}`),
    tile('Joins', totals.joins, `${exactly(totals.steered)} steered`),
    tile('Refusals', totals.refusals, `${exactly(totals.over_budget)} over the budget`, 'warn'),
    tile('Failovers', totals.failovers, 'broadcasts that failed', 'bad'),
    tile('Tables to analyze', unanalyzed.total, 'stale or missing statistics', 'warn'));
}

function intervalName(start, seconds) {
  const time = new Date(start * 1000).toJSON() ?? '';
  if (seconds >= 86400) return time.slice(0, 10);
  return seconds >= 60 ? minute(time).slice(5) : time.slice(11, 19);
}

function timelineChart({seconds, intervals}) {
  const starts = Object.keys(intervals).map(Number).sort((a, b) => a - b);
  if (!starts.length) return quiet('No join was run: EXPLAIN is not counted here.');
  const [width, height, left, bottom] = [Math.max(320, Math.min(1200, innerWidth - 80)), 190, 44, 166];
  const sum = counts => counts.reduce((a, b) => a + b, 0);
  const most = Math.max(...starts.map(start => sum(Object.values(intervals[start]))));
  const magnitude = 10 ** Math.floor(Math.log10(most));
  const top = Math.ceil(most / magnitude / 2) * 2 * magnitude;
  const slots = Math.max(12, starts.at(-1) - starts[0] + 1);
  const step = (width - left) / slots;
  const chart = svg('svg', {viewBox: `0 -10 ${width} ${height + 10}`, role: 'img', 'aria-label': 'Joins by strategy over time'});
  for (const share of [0, 0.5, 1]) {
    const y = bottom * (1 - share);
    chart.append(svg('line', {x1: left, x2: width, y1: y, y2: y, class: 'grid'}),
      svg('text', {x: left - 8, y: y + 4, 'text-anchor': 'end', class: 'axis'}, roughly(top * share)));
  }
  for (let slot = 0; slot < slots; slot++) {
    const name = intervalName((starts[0] + slot) * seconds, seconds);
    const x = left + slot * step;
    let y = bottom;
    for (const [strategy, label] of STRATEGIES) {
      const joins = intervals[starts[0] + slot]?.[strategy];
      if (!joins) continue;
      const tall = bottom * joins / top;
      y -= tall;
      chart.append(svg('rect', {x: x + step * 0.12, y, width: step * 0.76, height: tall, class: `series ${strategy}`},
        svg('title', {}, `${name}, ${label}: ${exactly(joins)}`)));
    }
    if (slot % Math.ceil(slots * 130 / width) === 0 && x + step / 2 < width - 36) {
      chart.append(svg('text', {x: x + step / 2, y: height - 4, 'text-anchor': 'middle', class: 'axis'}, name));
    }
  }
  const legend = [...STRATEGIES].map(([strategy, label]) => {
    const joins = sum(starts.map(start => intervals[start][strategy] ?? 0));
    return joins > 0 && html('span', {}, html('i', {class: `series ${strategy}`}), `${label} `, html('b', {}, exactly(joins)));
  });
  return [html('div', {class: 'legend'}, legend), html('div', {id: 'timeline', class: 'scroll'}, chart)];
}

const timelineCard = ({timeline}) => card('Strategies over time', timelineChart(timeline));

function leftOut({rows, total, approximate}) {
  if (approximate) return quiet(`The first ${rows.length} of too many to count exactly: figures are lower bounds.`);
  return total > rows.length && quiet(`The first ${rows.length} of ${exactly(total)}.`);
}

function ranking(data, whenEmpty, columns) {
  if (!data.rows.length) return quiet(whenEmpty);
  const shown = html('div', {}, table(columns, data.rows.slice(0, FIRST_ROWS)));
  const more = data.rows.length > FIRST_ROWS && html('button', {
    type: 'button',
    click: () => {
      shown.replaceChildren(table(columns, data.rows));
      shown.querySelectorAll('tbody tr')[FIRST_ROWS].querySelector('a').focus();
      more.remove();
    },
  }, `Show ${data.rows.length - FIRST_ROWS} more`);
  return [shown, more, leftOut(data)];
}

function ruleUse({rules, idle_rules: idle}) {
  const outcomes = ['Applied', 'Refused', 'Overridden', 'Observed', 'Unmatched']
    .map(heading => [heading, rule => exactly(rule[heading.toLowerCase()]), 'number']);
  return card('Rule use',
    ranking(rules, 'No rule, setting or hint touched a join.',
      [['Rule, setting or hint', rule => listLink(rule.name, {source: rule.name})], ...outcomes]),
    idle.total > 0 && [
      html('p', {id: 'idle'}, 'Never matched: ', idle.rows.map(rule => badge(rule.name, ''))), leftOut(idle)]);
}

function sampleNote(shown, total) {
  return shown < total && `The overview counts all ${exactly(total)} statements. Search and graphs cover `
    + `${exactly(shown)}: each shape's latest failure, latest refusal and slowest run, each plan's latest run, then the newest, as far as they fit.`;
}

function overviewPage(overview, shown) {
  const notes = [sampleNote(shown, overview.totals.statements), ...overview.skipped].filter(Boolean);
  return [
    tiles(overview),
    notes.length > 0 && html('ul', {id: 'notes', class: 'card quiet'}, notes.map(note => html('li', {}, note))),
    effectCards(overview),
    timelineCard(overview),
    card('Slowest statement shapes', ranking(overview.shapes,
      'The log has no run times. Add JoinPilot to hive.query.lifetime.hooks to record them.', [
        ['Shape', shape => listLink(shape.sql || shape.fingerprint, {fingerprint: shape.fingerprint, runs: 'all'}), 'sql'],
        ['Runs', shape => exactly(shape.runs), 'number'],
        ['Mean', shape => duration(shape.millis / shape.runs), 'number'],
        ['Longest', shape => duration(shape.longest), 'number'],
        ['Total', shape => duration(shape.millis), 'number']])),
    html('div', {class: 'pair'},
      card('Refusals', ranking(overview.refusals, 'No request was refused.', [
        ['Input', row => listLink(row.table, {refusal: `${row.table} by ${row.source}`})],
        ['Asked by', row => row.source],
        ['Latest reason', row => row.last_reason],
        ['Times', row => exactly(row.count), 'number']])),
      card('Failovers', ranking(overview.failovers, 'No broadcast is known to have failed.', [
        ['Hashed input', row => listLink(row.table, {failover: `${row.table} by ${row.source}`})],
        ['Decided by', row => row.source],
        ['Latest', row => minute(row.last_time)],
        ['Times', row => exactly(row.count), 'number']])),
      card('Skewed shuffles', ranking(overview.skewed, 'No shuffle is known to have a hot key.', [
        ['Input', row => listLink(row.name, {skewed: row.name})],
        ['Rows on one key', row => percent(row.share), 'number'],
        ['Shuffles', row => exactly(row.shuffles), 'number']])),
      card('Nested loops', ranking(overview.loops, 'No join is known to try very many pairs of rows.', [
        ['Join', row => listLink(row.inputs, {fingerprint: row.fingerprint, runs: 'begun'})],
        ['Condition', row => row.condition],
        ['Pairs tried', row => roughly(row.pairs), 'number'],
        ['Runs', row => exactly(row.runs), 'number']])),
      card('Joins that multiply rows', ranking(overview.multiplying, 'No join is known to give far more rows than it reads.', [
        ['Join', row => listLink(row.inputs, {fingerprint: row.fingerprint, runs: 'begun'})],
        ['Key', row => row.keys || 'none'],
        ['Rows', row => roughly(row.output_rows), 'number'],
        ['Fan-out', row => `${exactly(row.fan_out)}×`, 'number']])),
      ruleUse(overview),
      card('Tables to analyze', ranking(overview.unanalyzed, 'No table is known to need it.', [
        ['Table', row => listLink(row.name, {unanalyzed: row.name})],
        ['Statements', row => exactly(row.statements), 'number'],
        ['To mend it', row => row.analyze ? html('code', {}, row.analyze) : 'This name is not safe to paste.']]))),
  ];
}
