// A statement's stages, laid out by dagre.

const MAX_STAGES = 300;
const MAX_EDGES = 1000;
const [NODE_WIDTH, NODE_HEIGHT] = [144, 66];
const STAGE_KINDS = new Map([
  ['conditional', 'chooses the join'],
  ['skew_conditional', 'checks for skew'],
  ['merge_conditional', 'checks file sizes'],
  ['hash_table', 'builds hash table'],
  ['partition_filter', 'skips partitions'],
  ['map_only', 'map only'],
  ['map_reduce', 'map and reduce'],
  ['tez', 'Tez job'],
]);

/** A stage is known to have succeeded only if one that waits for it began. Tez begins all vertices together. */
function stateInFailedRun(stage, plan, run) {
  const join = run.joins.find(each => each.stage === stage.id && each.broadcast_failed);
  if (join) return ['failed', join.cut_off ? '✕ cut off' : '✕ out of memory'];
  if (stage.kind.endsWith('_vertex')) return ['planned', 'in the failed job'];
  const hasEnded = begun => begun.branches.length > 0
    || plan.stages.some(next => next.depends_on.includes(begun.id) && run.stages_run.includes(next.id));
  if (hasEnded(stage)) return ['ran', '✓ ran'];
  const suspects = plan.stages.filter(other => run.stages_run.includes(other.id) && !other.kind.endsWith('_vertex')
    && !run.backups_run.includes(other.backup) && !hasEnded(other));
  return suspects.length > 1 ? ['planned', 'began'] : ['failed', '✕ failed'];
}

/** [class, words] for what the log says became of a stage, and no more. */
function stageState(stage, {plan, branches, run}) {
  const ran = run?.stages_run.includes(stage.id);
  const choice = branches.find(branch => branch.stage === stage.id);
  const chosen = branches.some(branch => branch.chosen.includes(stage.id));
  if (run?.backups_run.includes(stage.id)) return ['backup-ran', '↻ backup ran'];
  if ((ran || chosen) && run?.backups_run.includes(stage.backup)) return ['failed', '✕ failed'];
  if (choice) return ['ran', `chose ${choice.chosen.join(', ') || 'nothing'}`];
  if (ran && run.status === 'failed') return stateInFailedRun(stage, plan, run);
  if (ran) return ['ran', '✓ ran'];
  if (chosen) return ['ran', '✓ chosen'];
  const backup = plan.stages.some(other => other.backup === stage.id);
  if (branches.some(branch => branch.skipped.includes(stage.id))) {
    return ['skipped', backup ? 'skipped · backup' : 'skipped'];
  }
  // The client fetches after the run has ended, so no run record lists that stage.
  if (run && stage.kind !== 'fetch') return ['skipped', backup ? 'backup, not run' : 'not run'];
  return ['planned', backup ? 'backup' : ''];
}

function stageEdges(stages) {
  const index = new Map(stages.map((stage, i) => [stage.id, i]));
  const edges = new Map();
  const link = (from, to, kind) => {
    if (index.has(from) && index.has(to) && from !== to) {
      edges.set(`${index.get(from)} ${index.get(to)}`, {from: index.get(from), to: index.get(to), kind});
    }
  };
  for (const stage of stages) {
    stage.depends_on.forEach(from => link(from, stage.id, stage.broadcast_from.includes(from) ? 'broadcast' : ''));
  }
  const feeding = new Set([...edges.values()].map(edge => edge.from));
  let job = stages.find(stage => stage.kind === 'tez');
  stages.forEach((stage, i) => {
    stage.branches.forEach(to => link(stage.id, to, 'branch'));
    link(stage.id, stage.backup, 'backup');
    // Vertices follow their Tez job in the list; the last ones end it.
    if (stage.kind === 'tez') job = stage;
    if (job && stage.kind.endsWith('_vertex') && !feeding.has(i)) link(stage.id, job.id, '');
  });
  return [...edges.values()];
}

function stageNode(stage, [state, words], joins, {x, y}) {
  const [w, h] = [NODE_WIDTH, NODE_HEIGHT];
  const short = text => text.length > 22 ? `${text.slice(0, 21)}…` : text;
  const kind = STAGE_KINDS.get(stage.kind) ?? stage.kind.replaceAll('_', ' ');
  const work = joins.length ? `join ${joins.join(', ')}` : '';
  const lines = [[stage.id, work].filter(Boolean).join(' · '), kind, words].filter(Boolean);
  const outline = stage.kind.endsWith('conditional')
    ? svg('polygon', {class: 'outline', points: `0,${h / 2} 16,0 ${w - 16},0 ${w},${h / 2} ${w - 16},${h} 16,${h}`})
    : svg('rect', {class: 'outline', width: w, height: h, rx: 8});
  return svg('g', {class: `stage ${state}`, transform: `translate(${x - w / 2} ${y - h / 2})`, role: 'listitem', 'aria-label': lines.join(', ')},
    svg('title', {}, lines.join(', ')),
    outline,
    lines.map((line, i) => svg('text', {x: w / 2, y: h / 2 + 4 + (i - (lines.length - 1) / 2) * 18, class: `line${i}`}, short(line))));
}

/** Passes through dagre's points, but leaves and enters at the middle of a node's side. */
function stageEdge({points, x, y}, from, to, kind, idle, downwards) {
  // Worked out from left to right, and mirrored for a graph that runs down.
  const turn = point => downwards ? {x: point.y, y: point.x} : point;
  const at = point => `${turn(point).x},${turn(point).y}`;
  const length = downwards ? NODE_HEIGHT : NODE_WIDTH;
  const [start, goal] = [turn(from), turn(to)];
  const end = {x: goal.x - length / 2, y: goal.y};
  const clear = point => point.x > start.x + length && point.x < goal.x - length;
  const route = [{x: start.x + length / 2, y: start.y}, ...points.map(turn).filter(clear), {x: end.x - 7, y: end.y}];
  const curves = route.slice(1).map((point, i) => {
    const middle = (route[i].x + point.x) / 2;
    return `C${at({x: middle, y: route[i].y})} ${at({x: middle, y: point.y})} ${at(point)}`;
  });
  const label = turn({x: turn({x, y}).x, y: route.length > 2 ? turn({x, y}).y : (start.y + goal.y) / 2});
  return svg('g', {class: `edge ${kind} ${idle ? 'idle' : ''}`, 'aria-hidden': 'true'},
    svg('path', {d: `M${at(route[0])} ${curves.join(' ')}`}),
    svg('polygon', {points: '0,0 -9,-4.5 -9,4.5', transform: `translate(${at(end)}) rotate(${downwards ? 90 : 0})`}),
    isLabelled(kind) && svg('text', {x: label.x, y: label.y + (from.y === to.y ? -9 : 4)}, kind));
}

function layOut(stages, edges, rankdir) {
  const graph = new dagre.graphlib.Graph().setGraph({rankdir, nodesep: 26, ranksep: 44, marginx: 4, marginy: 8});
  stages.forEach((_, i) => graph.setNode(`${i}`, {width: NODE_WIDTH, height: NODE_HEIGHT}));
  edges.forEach(({from, to, kind}) =>
    graph.setEdge(`${from}`, `${to}`, isLabelled(kind) ? {width: 40, height: 16, labelpos: 'c'} : {}));
  dagre.layout(graph);
  return graph;
}

const isLabelled = kind => kind === 'backup' || kind === 'broadcast';

function stageGraph(statement) {
  const {stages, joins} = statement.plan;
  if (!stages.length) return quiet('The plan has no stages.');
  const edges = stageEdges(stages);
  if (stages.length > MAX_STAGES || edges.length > MAX_EDGES) {
    return [quiet('Too many stages to draw.'), table([
      ['Stage', stage => stage.id],
      ['Kind', stage => stage.kind],
      ['After', stage => stage.depends_on.join(', ')],
      ['State', stage => stageState(stage, statement)[1]]], stages)];
  }
  const across = layOut(stages, edges, 'LR');
  const downwards = across.graph().width * 0.75 > byId('detail').clientWidth - 38;
  const graph = downwards ? layOut(stages, edges, 'TB') : across;
  const states = stages.map(stage => stageState(stage, statement));
  const stageOf = join => joinAsRun(statement, join)?.stage ?? join.stage;
  const isIdle = ({from, to, kind}) => [states[from][0], states[to][0]].includes('skipped')
    || (kind === 'branch' && states[to][0] === 'backup-ran')
    || (kind === 'backup' && states[to][0] === 'backup-ran' && states[from][0] !== 'failed');
  const node = i => graph.node(`${i}`);
  const {width, height} = graph.graph();
  return html('div', {class: 'scroll graph', tabindex: 0, role: 'group', 'aria-label': 'Stage graph'},
    svg('svg', {viewBox: `0 0 ${width} ${height}`, role: 'list', style: `max-width:${width}px;min-width:${width * 0.5}px`},
      edges.map(edge => stageEdge(
        graph.edge(`${edge.from}`, `${edge.to}`), node(edge.from), node(edge.to), edge.kind, isIdle(edge), downwards)),
      stages.map((stage, i) => stageNode(stage, states[i],
        joins.filter(join => stageOf(join) === stage.id).map(join => join.id), node(i)))));
}
