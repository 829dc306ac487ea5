package io.joinpilot.estimate;

import io.joinpilot.join.JoinType;
import io.joinpilot.join.SizedBy;
import io.joinpilot.plan.Expr;
import io.joinpilot.plan.JoinNode;
import io.joinpilot.plan.PlanNode;
import io.joinpilot.plan.ScanNode;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Tables of rows in memory, with true statistics. Each has a number {@code k} and a text {@code s}.
 */
final class MadeUpTables implements Statistics {
  static final Expr K = Expr.column("k", "int");
  static final Expr S = Expr.column("s", "string");

  /** Either part may be NULL. */
  record Row(Integer k, String s) {}

  private final Map<ScanNode, List<Row>> tables = new HashMap<>();
  OptionalDouble sample = OptionalDouble.empty();
  final Map<JoinNode, Long> firstInputCounts = new HashMap<>();

  ScanNode scan(List<Row> rows) {
    ScanNode scan = new ScanNode("t", "db.t" + tables.size(), List.of());
    tables.put(scan, rows);
    return scan;
  }

  /** Keys run from 0 and repeat; every text has ten bytes. */
  ScanNode scan(int rows, int distinct) {
    return scan(
        IntStream.range(0, rows).mapToObj(row -> new Row(row % distinct, "0123456789")).toList());
  }

  static Expr number(int value) {
    return Expr.literal(String.valueOf(value), "int");
  }

  static Expr call(String function, String type, Expr... arguments) {
    return Expr.call(function, type, List.of(arguments));
  }

  /** On k. It puts out the left side's k, and the s of the side that can. */
  static JoinNode join(JoinType type, PlanNode left, PlanNode right) {
    boolean leftOnly = type == JoinType.SEMI || type == JoinType.ANTI;
    return new JoinNode(
        List.of(
            new JoinNode.Input(
                left, List.of(K), List.of(S), leftOnly ? Map.of("k", K, "s", S) : Map.of("k", K)),
            new JoinNode.Input(
                right, List.of(K), List.of(S), leftOnly ? Map.of() : Map.of("s", S))),
        List.of(type),
        List.of(),
        List.of(),
        0);
  }

  @Override
  public Estimate table(ScanNode scan) {
    List<Row> rows = tables.get(scan);
    List<Integer> keys = rows.stream().map(Row::k).filter(Objects::nonNull).toList();
    IntSummaryStatistics range = keys.stream().mapToInt(key -> key).summaryStatistics();
    IntSummaryStatistics bytes =
        rows.stream().mapToInt(row -> row.s() == null ? 0 : row.s().length()).summaryStatistics();
    double count = Math.max(1, rows.size());
    Values ofKeys =
        new Values(
            Set.copyOf(keys).size(), 1 - keys.size() / count, range.getMin(), range.getMax());
    Values ofTexts =
        Values.NONE.withNullShare(rows.stream().filter(row -> row.s() == null).count() / count);
    Width width = new Width(bytes.getAverage(), Math.max(0, bytes.getMax()), bytes.getSum(), false);
    return new Estimate(
        new Rows(rows.size(), rows.size(), SizedBy.STATISTICS),
        name ->
            Column.ofTable(
                "t." + name, "", name.equals("k") ? ofKeys : ofTexts, width, rows.size()));
  }

  @Override
  public OptionalDouble sampledShare(ScanNode scan, List<Expr> given, List<Expr> conditions) {
    return sample;
  }

  @Override
  public OptionalLong countedRows(JoinNode join, int input) {
    return input == 0 && firstInputCounts.containsKey(join)
        ? OptionalLong.of(firstInputCounts.get(join))
        : OptionalLong.empty();
  }
}
