package io.joinpilot.hive.read;

import io.joinpilot.hive.compat.Operators;
import io.joinpilot.log.PlanRecord;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Task;

/** A plan that has been cut into stages. */
public interface FinalPlan extends PlanGraph {
  /** Each join once, in no set order. */
  List<PlannedJoin> joins();

  /** The vertices inside a stage, on an engine that has them. */
  default List<PlanRecord.Stage> vertices(Task<?> task) {
    return Collections.emptyList();
  }

  /** Why Hive, left to itself, planned this join as it did. */
  String hivesReason(PlannedJoin join, JoinSite site);

  /** Each join after those that feed it. */
  default List<PlannedJoin> joinsInOrder() {
    Map<Object, PlannedJoin> pending = new HashMap<>();
    List<PlannedJoin> joins = joins();
    joins.forEach(join -> pending.put(identity(join.operator), join));
    List<PlannedJoin> ordered = new ArrayList<>();
    Set<Operator<?>> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    joins.forEach(join -> collect(join.operator, seen, pending, ordered));
    return ordered;
  }

  default void collect(
      Operator<?> operator,
      Set<Operator<?>> seen,
      Map<Object, PlannedJoin> pending,
      List<PlannedJoin> ordered) {
    if (seen.add(operator)) {
      upstream(operator).forEach(parent -> collect(parent, seen, pending, ordered));
      PlannedJoin join = Operators.isJoin(operator) ? pending.remove(identity(operator)) : null;
      if (join != null) {
        ordered.add(join);
      }
    }
  }

  /** After the run, how long a vertex took. */
  default OptionalLong millis(String vertex) {
    return OptionalLong.empty();
  }

  /** After the run, how long its last Tez stage took. */
  default OptionalLong dagMillis() {
    return OptionalLong.empty();
  }

  /** After the run, how long it waited for the cluster, if the engine tells. */
  default OptionalLong queuedMillis() {
    return OptionalLong.empty();
  }
}
