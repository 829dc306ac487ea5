package io.joinpilot.hive.sql;

import io.joinpilot.hive.read.JoinInput;
import io.joinpilot.hive.read.JoinSite;
import io.joinpilot.hive.table.TableRead;
import io.joinpilot.join.Action;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A join hint for one alias. The cost-based optimizer drops subqueries' aliases and query blocks,
 * so a hint is known by the table scans beneath its alias, and by the others around them.
 */
public final class Hint {
  public final Action action;
  public final String alias;
  private final List<String> named;
  private final List<String> around;

  Hint(Action action, String alias, List<String> named, List<String> around) {
    this.action = action;
    this.alias = alias;
    this.named = named;
    this.around = around;
  }

  /** The positions of the inputs that it names. MAPJOIN(None) is about every join. */
  public List<Integer> inputsOf(JoinSite join) {
    return IntStream.range(0, join.inputs().size())
        .filter(position -> action == Action.KEEP ? position == 0 : names(join, position))
        .boxed()
        .collect(Collectors.toList());
  }

  private boolean names(JoinSite join, int position) {
    JoinInput input = join.inputs().get(position);
    return !input.reads().isEmpty()
        && input.reads().stream().allMatch(read -> named.contains(scan(read)))
        && join.inputs().stream()
            .filter(other -> !other.equals(input))
            .flatMap(other -> other.reads().stream())
            .anyMatch(read -> around.contains(scan(read)));
  }

  private static String scan(TableRead read) {
    return scan(read.alias, read.table.getTableName().toLowerCase(Locale.ROOT));
  }

  static String scan(String alias, String table) {
    return alias + ":" + table;
  }
}
