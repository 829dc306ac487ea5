package io.joinpilot.estimate;

import io.joinpilot.join.Engine;
import io.joinpilot.join.HashTableSize;
import io.joinpilot.join.SizedBy;
import io.joinpilot.plan.Expr;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The rows that enter one input of a join, and the hash table that they would make. */
public final class InputEstimate {
  public final Rows rows;
  final Estimate estimate;
  private final List<Expr> keys;
  private final List<Expr> carried = new ArrayList<>();
  private final Map<Engine, Double> memory = new EnumMap<>(Engine.class);
  private final Map<Engine, Double> maxMemory = new EnumMap<>(Engine.class);
  private @Nullable List<HashTableSize.Field> likelyFields;

  public InputEstimate(Estimate estimate, List<Expr> keys, List<Expr> values) {
    this.rows = estimate.rows;
    this.estimate = estimate;
    this.keys = keys;
    carried.addAll(keys);
    carried.addAll(values);
  }

  public List<Column> keys() {
    List<Column> columns = new ArrayList<>();
    keys.forEach(key -> columns.add(estimate.column(key)));
    return columns;
  }

  /**
   * The share of its rows for which another input is likely to have this column of the key; NaN if
   * unknown.
   */
  public double shareMatchedBy(InputEstimate other, int key) {
    Column own = keys().get(key);
    Column theirs = other.keys().get(key);
    double distinct = theirs.values.distinct;
    if (!Double.isFinite(own.values.distinct + distinct + theirs.tableRows)) {
      return Double.NaN;
    }
    // A value is gone only if all of the rows that have it are.
    double kept = Math.min(1, other.rows.likely / Math.max(1, theirs.tableRows));
    double left = distinct * (1 - Math.pow(1 - kept, Math.max(1, theirs.tableRows / distinct)));
    return Math.min(1, left / own.values.distinct);
  }

  /**
   * The share of rows whose key has a NULL and is otherwise the same, so that one reducer gets
   * them; NaN if unknown.
   */
  public double nullsOnOneKey() {
    List<Column> columns = keys();
    double share = Double.NaN;
    for (Column withNulls : columns) {
      double others =
          columns.stream()
              .filter(other -> !other.equals(withNulls))
              .mapToDouble(other -> other.values.distinct)
              .reduce(1, (a, b) -> a * b);
      double ofColumn = Double.isFinite(others) ? withNulls.values.nullShare / others : Double.NaN;
      share = Double.isNaN(share) || ofColumn > share ? ofColumn : share;
    }
    return share;
  }

  /** The weakest source behind its rows and their width. */
  public SizedBy sizedBy() {
    for (Expr column : carried) {
      if (rows.likely > 0 && Types.fixedBytes(column.type) < 0 && width(column).guessed) {
        return SizedBy.GUESS;
      }
    }
    return rows.source;
  }

  /** Serialized bytes of a row's keys and values. */
  public double rowBytes() {
    return HashTableSize.serializedRow(likelyFields());
  }

  /** The column that makes up over half of a row, if one does. */
  public Optional<Column> widestColumn() {
    return carried.stream()
        .filter(
            column -> Types.fixedBytes(column.type) < 0 && width(column).average > rowBytes() / 2)
        .map(estimate::column)
        .findFirst();
  }

  public double memory(Engine layout) {
    return memory.computeIfAbsent(
        layout, unused -> HashTableSize.of(layout, rows.likely, likelyFields()));
  }

  /** Infinity if there is no bound. */
  public double maxMemory(Engine layout) {
    return maxMemory.computeIfAbsent(layout, this::bound);
  }

  private double bound(Engine layout) {
    return Double.isInfinite(rows.max)
        ? rows.max
        : Math.max(
            memory(layout),
            HashTableSize.of(
                layout, rows.max, fields(width -> width.maxOver(rows.max) / rows.max)));
  }

  private List<HashTableSize.Field> likelyFields() {
    if (likelyFields == null) {
      likelyFields = fields(width -> width.average);
    }
    return likelyFields;
  }

  private List<HashTableSize.Field> fields(ToDoubleFunction<Width> bytes) {
    List<HashTableSize.Field> fields = new ArrayList<>();
    for (Expr column : carried) {
      int fixed = Types.fixedBytes(column.type);
      fields.add(
          fixed >= 0
              ? HashTableSize.Field.fixed(fixed)
              : HashTableSize.Field.variable(bytes.applyAsDouble(width(column))));
    }
    return fields;
  }

  private Width width(Expr column) {
    return estimate.column(column).width;
  }
}
