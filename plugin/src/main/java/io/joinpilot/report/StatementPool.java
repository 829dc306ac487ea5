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
final class StatementPool {
  private final long capacity;
  private final Function<LoggedStatement, String> keyOf;
  private final Comparator<LoggedStatement> order;
  private final Consumer<LoggedStatement> dropped;
  private final Map<String, LoggedStatement> byKey = new HashMap<>();
  private final TreeSet<LoggedStatement> ordered;
  private long weight;

  StatementPool(
      long capacity,
      Function<LoggedStatement, String> keyOf,
      Comparator<LoggedStatement> order,
      Consumer<LoggedStatement> dropped) {
    this.capacity = capacity;
    this.keyOf = keyOf;
    this.order = order.thenComparing(LoggedStatement.BY_ARRIVAL);
    this.dropped = dropped;
    ordered = new TreeSet<>(this.order);
  }

  /** The statement must not change while it is here. */
  void offer(LoggedStatement statement) {
    String key = keyOf.apply(statement);
    LoggedStatement rival = byKey.get(key);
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

  @Nullable LoggedStatement take(String key) {
    LoggedStatement statement = byKey.remove(key);
    if (statement != null) {
      ordered.remove(statement);
      weight -= statement.weight();
    }
    return statement;
  }

  /** Empties the shelf; greatest first. */
  List<LoggedStatement> takeAll() {
    List<LoggedStatement> all = new ArrayList<>(ordered.descendingSet());
    ordered.clear();
    byKey.clear();
    weight = 0;
    return all;
  }

  private void drop(LoggedStatement statement) {
    take(keyOf.apply(statement));
    dropped.accept(statement);
  }
}
