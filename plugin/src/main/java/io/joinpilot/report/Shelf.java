package io.joinpilot.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Holds the greatest statements that fit in a given heap, one for each key. */
final class Shelf {
  private final long capacity;
  private final Function<Statement, String> keyOf;
  private final Comparator<Statement> order;
  private final Consumer<Statement> dropped;
  private final Map<String, Statement> byKey = new HashMap<>();
  private final TreeSet<Statement> ordered;
  private long weight;

  Shelf(
      long capacity,
      Function<Statement, String> keyOf,
      Comparator<Statement> order,
      Consumer<Statement> dropped) {
    this.capacity = capacity;
    this.keyOf = keyOf;
    this.order = order.thenComparing(Statement.BY_ARRIVAL);
    this.dropped = dropped;
    ordered = new TreeSet<>(this.order);
  }

  /** The statement must not change while it is here. */
  void offer(Statement statement) {
    String key = keyOf.apply(statement);
    Statement rival = byKey.get(key);
    if (rival != null) {
      if (order.compare(rival, statement) > 0) {
        dropped.accept(statement);
        return;
      }
      drop(rival);
    }
    byKey.put(key, statement);
    ordered.add(statement);
    weight += statement.weight();
    while (weight > capacity) {
      drop(ordered.first());
    }
  }

  @Nullable Statement take(String key) {
    Statement statement = byKey.remove(key);
    if (statement != null) {
      ordered.remove(statement);
      weight -= statement.weight();
    }
    return statement;
  }

  /** Empties the shelf; greatest first. */
  List<Statement> takeAll() {
    List<Statement> all = new ArrayList<>(ordered.descendingSet());
    ordered.clear();
    byKey.clear();
    weight = 0;
    return all;
  }

  private void drop(Statement statement) {
    take(keyOf.apply(statement));
    dropped.accept(statement);
  }
}
