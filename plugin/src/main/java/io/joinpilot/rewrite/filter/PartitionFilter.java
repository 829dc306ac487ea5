package io.joinpilot.rewrite.filter;

import static java.util.stream.Collectors.toList;

import io.joinpilot.hive.compat.Expressions;
import io.joinpilot.hive.compat.Functions;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.expr.Doubts;
import io.joinpilot.hive.read.InputKeys;
import io.joinpilot.hive.read.JoinInput;
import io.joinpilot.hive.read.JoinSite;
import io.joinpilot.hive.read.Origin;
import io.joinpilot.hive.table.ServerSafe;
import io.joinpilot.hive.table.TableRead;
import io.joinpilot.plan.ScanNode;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;

/** On MapReduce, one input's job reads only the partitions for which another input has a key. */
final class PartitionFilter {
  /**
   * Those that Hive finds equal only if a shuffle's bytes are, but for a double's zeros and NaNs.
   */
  private static final Pattern KEY_TYPES =
      Pattern.compile("\\w*int|string|varchar|date|decimal|double");

  /** Hive's readers agree on the value that a partition's name stands for. */
  private static final Pattern COLUMN_TYPES = Pattern.compile("\\w*int|string|varchar|date");

  /** Each may double the work on a row. */
  private static final int MOST_KEYS = 4;

  final int target;
  final int source;
  final TableScanOperator scan;
  final TableRead read;

  /** Positions in the join's key, each with its expression over the partition columns. */
  final SortedMap<Integer, ExprNodeDesc> keys;

  private PartitionFilter(
      int target,
      int source,
      TableScanOperator scan,
      TableRead read,
      SortedMap<Integer, ExprNodeDesc> keys) {
    this.target = target;
    this.source = source;
    this.scan = scan;
    this.read = read;
    this.keys = keys;
  }

  /** Empty unless a column of the key is worked out from partition columns alone. */
  static Optional<PartitionFilter> of(JoinSite join, int target, int source) {
    JoinInput input = join.inputs().get(target);
    SortedMap<Integer, ExprNodeDesc> keys = new TreeMap<>();
    ScanNode scan = null;
    for (int key = 0; key < input.joinKeys().keys.size() && keys.size() < MOST_KEYS; key++) {
      ExprNodeDesc own = input.joinKeys().keys.get(key);
      ExprNodeDesc theirs = join.inputs().get(source).joinKeys().keys.get(key);
      List<Origin> origins = input.joinKeys().origins(Collections.singletonList(own));
      if (origins.size() == 1
          && (scan == null || scan.equals(origins.get(0).scan))
          && !input.joinKeys().nullSafe()[key]
          && KEY_TYPES.matcher(kind(own)).matches()
          && kind(own).equals(kind(theirs))
          && kind(own).equals(kind(origins.get(0).expressions.get(0)))
          && isSameInServer(theirs)
          && isSameInServer(origins.get(0).expressions.get(0))
          && isOfPartitions(join, input, origins.get(0))) {
        scan = origins.get(0).scan;
        keys.put(key, origins.get(0).expressions.get(0).clone());
      }
    }
    return Optional.ofNullable(scan)
        .map(
            found ->
                new PartitionFilter(
                    target,
                    source,
                    (TableScanOperator) join.sites.plan.operator(found),
                    join.sites.plan.table(found),
                    keys));
  }

  /** Whether any key of the input is worked out from partition columns alone. */
  static boolean hasKeyOfPartitions(JoinSite join, int target) {
    InputKeys own = join.inputs().get(target).joinKeys();
    return own.keys.stream()
        .flatMap(key -> own.origins(Collections.singletonList(key)).stream())
        .anyMatch(origin -> readsPartitionColumnsAlone(join, origin));
  }

  private static boolean readsPartitionColumnsAlone(JoinSite join, Origin origin) {
    Set<String> columns = Expressions.columns(origin.expressions).keySet();
    return !columns.isEmpty()
        && join.sites.plan.table(origin.scan).table.getPartColNames().containsAll(columns);
  }

  /**
   * The server's time zone may not be a task's. A CHAR in a job's files keeps bytes of the row
   * before it, which only that job's reader is mended for.
   */
  private static boolean isSameInServer(ExprNodeDesc key) {
    List<ExprNodeDesc> alone = Collections.singletonList(key);
    Map<String, ExprNodeDesc> columns = Expressions.columns(alone);
    return ServerSafe.over(columns.keySet(), alone)
        && Expressions.functions(alone).stream()
            .map(Object::getClass)
            .noneMatch(Functions::isConfigured)
        && columns.values().stream()
            .noneMatch(column -> column.getTypeString().matches("(.*\\W)?char\\(.*"));
  }

  private static boolean isOfPartitions(JoinSite join, JoinInput input, Origin origin) {
    Table table = join.sites.plan.table(origin.scan).table;
    ExprNodeDesc key = origin.expressions.get(0);
    Collection<ExprNodeDesc> columns = Expressions.columns(origin.expressions).values();
    // Two jobs may each compute a part of it, one vectorized and one not.
    boolean mayMixCode =
        !isInJoinsJob(input, join.sites.plan.operator(origin.scan))
            && Operators.arguments(key).stream()
                .anyMatch(new Doubts((HiveConf) join.sites.conf)::anyIn);
    return !table.isNonNative()
        && readsPartitionColumnsAlone(join, origin)
        && columns.stream().allMatch(column -> COLUMN_TYPES.matcher(kind(column)).matches())
        // An outer join puts NULL in place of a missing row, and an expression may make a key of
        // that.
        && (!origin.padded || FilterTarget.columnOf(key).isPresent())
        && !mayMixCode;
  }

  static boolean isInJoinsJob(JoinInput input, Operator<?> scan) {
    return Operators.reach(Collections.singletonList(input.edges.get(0).feeder), Operators::parents)
        .contains(scan);
  }

  static String kind(ExprNodeDesc value) {
    return value.getTypeString().replaceAll("\\(.*", "");
  }

  /** Those of an input's keys that are compared with the partitions'. */
  List<ExprNodeDesc> comparedOf(List<ExprNodeDesc> allKeys) {
    return keys.keySet().stream().map(key -> allKeys.get(key).clone()).collect(toList());
  }
}
