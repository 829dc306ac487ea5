package io.joinpilot.estimate;

import static io.joinpilot.estimate.MadeUpTables.K;
import static io.joinpilot.estimate.MadeUpTables.S;
import static io.joinpilot.estimate.MadeUpTables.call;
import static io.joinpilot.estimate.MadeUpTables.join;
import static io.joinpilot.estimate.MadeUpTables.number;
import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.estimate.MadeUpTables.Row;
import io.joinpilot.join.JoinType;
import io.joinpilot.plan.AggregateNode;
import io.joinpilot.plan.ExpandNode;
import io.joinpilot.plan.FilterNode;
import io.joinpilot.plan.JoinNode;
import io.joinpilot.plan.LimitNode;
import io.joinpilot.plan.PlanNode;
import io.joinpilot.plan.ProjectNode;
import io.joinpilot.plan.UnionNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Builds random plans, and runs each on real rows beside its estimate. */
class BoundPropertyTest {
  private record Plan(PlanNode node, List<Row> rows) {}

  private MadeUpTables tables;
  private Random random;

  @Property(seed = "11", tries = 2_000)
  void actualRowsAndBytesNeverExceedTheBound(@ForAll long seed) {
    tables = new MadeUpTables();
    random = new Random(seed);
    tables.sample =
        random.nextBoolean() ? OptionalDouble.of(random.nextDouble()) : OptionalDouble.empty();
    Plan plan = plan(3);
    Estimate estimate = new Estimator(tables).of(plan.node);
    double bytes = plan.rows.stream().mapToInt(row -> row.s() == null ? 0 : row.s().length()).sum();

    assertThat(estimate.rows.max).isFinite().isGreaterThanOrEqualTo(plan.rows.size());
    assertThat(estimate.rows.likely).isBetween(0.0, estimate.rows.max);
    assertThat(estimate.column("s").width.maxOver(estimate.rows.max)).isGreaterThanOrEqualTo(bytes);
  }

  private Plan plan(int depth) {
    if (depth == 0) {
      return table();
    }
    Plan input = plan(depth - 1);
    int literal = random.nextInt(6);
    return switch (random.nextInt(7)) {
      case 0 ->
          new Plan(
              new FilterNode(input.node, call("equal", "boolean", K, number(literal))),
              input.rows.stream().filter(row -> Objects.equals(row.k(), literal)).toList());
      case 1 ->
          new Plan(new LimitNode(input.node, literal), input.rows.stream().limit(literal).toList());
      case 2 ->
          new Plan(
              new ProjectNode(input.node, Map.of("s", call("concat", "string", S, S))),
              input.rows.stream()
                  .map(row -> new Row(row.k(), row.s() == null ? null : row.s() + row.s()))
                  .toList());
      case 3 ->
          new Plan(
              new AggregateNode(input.node, Map.of("k", K, "s", S), Map.of(), 1, false),
              input.rows.stream().distinct().toList());
      case 4 ->
          new Plan(
              new ExpandNode(
                  input.node,
                  call("explode", "void", call("array", "array<int>", K, K)),
                  Map.of("k", K, "s", S)),
              input.rows.stream().flatMap(row -> Stream.of(row, row)).toList());
      case 5 -> union(input, plan(depth - 1));
      default -> joined(JoinType.values()[literal], input, plan(random.nextInt(depth)));
    };
  }

  /** Half of the keys are the same. */
  private Plan table() {
    List<Row> rows = new ArrayList<>();
    for (int count = random.nextInt(8); count > 0; count--) {
      Integer key =
          random.nextInt(6) == 0
              ? null
              : Integer.valueOf(random.nextBoolean() ? 0 : random.nextInt(6));
      rows.add(new Row(key, random.nextInt(4) == 0 ? null : "x".repeat(random.nextInt(30))));
    }
    return new Plan(tables.scan(rows), rows);
  }

  private static Plan union(Plan one, Plan other) {
    return new Plan(
        new UnionNode(List.of(one.node, other.node)),
        Stream.concat(one.rows.stream(), other.rows.stream()).toList());
  }

  private Plan joined(JoinType type, Plan left, Plan right) {
    List<Row> rows = new ArrayList<>();
    for (Row row : left.rows) {
      List<Row> matches = right.rows.stream().filter(other -> matches(row, other)).toList();
      if (type == JoinType.SEMI || type == JoinType.ANTI) {
        rows.addAll(matches.isEmpty() == (type == JoinType.ANTI) ? List.of(row) : List.of());
      } else if (matches.isEmpty() && (type == JoinType.LEFT || type == JoinType.FULL)) {
        rows.add(new Row(row.k(), null));
      } else {
        rows.addAll(matches);
      }
    }
    if (type == JoinType.RIGHT || type == JoinType.FULL) {
      right.rows.stream()
          .filter(row -> left.rows.stream().noneMatch(other -> matches(row, other)))
          .forEach(row -> rows.add(new Row(null, row.s())));
    }
    JoinNode node = join(type, left.node, right.node);
    // A count of another run, which may be wrong.
    tables.firstInputCounts.put(node, (long) random.nextInt(100));
    return new Plan(node, rows);
  }

  private static boolean matches(Row one, Row other) {
    return one.k() != null && one.k().equals(other.k());
  }
}
