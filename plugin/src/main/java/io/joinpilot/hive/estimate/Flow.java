package io.joinpilot.hive.estimate;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The rows that leave an operator. An unknown count is infinity. */
public final class Flow {
  static final Flow UNKNOWN =
      new Flow(Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY, name -> Column.UNKNOWN);

  /** Lowered only by what statistics say: a filter that they cannot judge keeps every row. */
  public final double rows;

  /** What the rows cannot exceed while the statistics are fresh. */
  public final double ceiling;

  /** With guesses where statistics are silent: good for comparing costs, and never for memory. */
  public final double likely;

  private final Function<String, Column> resolver;
  private final Map<String, Column> resolved = new HashMap<>();

  Flow(double rows, double ceiling, Function<String, Column> resolver) {
    this(rows, ceiling, rows, resolver);
  }

  Flow(double rows, double ceiling, double likely, Function<String, Column> resolver) {
    this.rows = Double.isNaN(rows) ? Double.POSITIVE_INFINITY : rows;
    this.ceiling = Double.isNaN(ceiling) ? Double.POSITIVE_INFINITY : Math.max(rows, ceiling);
    this.likely = likely < this.rows ? likely : this.rows;
    this.resolver = resolver;
  }

  Column column(String name) {
    Column column = resolved.get(name);
    if (column == null) {
      column = resolver.apply(name);
      resolved.put(name, column);
    }
    return column;
  }

  Flow withColumns(Function<String, Column> columns) {
    return new Flow(rows, ceiling, likely, columns);
  }

  Flow withRows(double newRows, double newCeiling, double newLikely) {
    return new Flow(newRows, newCeiling, newLikely, this::column);
  }

  static Flow union(List<Flow> branches) {
    if (branches.size() <= 1) {
      return branches.isEmpty() ? UNKNOWN : branches.get(0);
    }
    return new Flow(
        branches.stream().mapToDouble(branch -> branch.rows).sum(),
        branches.stream().mapToDouble(branch -> branch.ceiling).sum(),
        branches.stream().mapToDouble(branch -> branch.likely).sum(),
        name ->
            branches.stream()
                .map(branch -> branch.column(name))
                .reduce(Column::union)
                .orElse(Column.UNKNOWN));
  }
}
