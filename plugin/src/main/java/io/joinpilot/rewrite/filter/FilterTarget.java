package io.joinpilot.rewrite.filter;

import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.read.JoinInput;
import io.joinpilot.hive.read.JoinSites;
import io.joinpilot.hive.read.Origin;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;

/** The scan and the column on which a runtime filter would drop one input's rows. */
final class FilterTarget {
  /** Hive's bloom filters have missed rows of other types. */
  private static final Pattern SAFE_TYPES = Pattern.compile("\\w*int|string|date");

  /** Past any other, such as a LIMIT or a window, a missing row would change the others. */
  private static final List<String> ROW_BY_ROW = Arrays.asList("TS", "FIL", "SEL", "RS");

  final TableScanOperator scan;
  final ExprNodeColumnDesc column;

  private FilterTarget(TableScanOperator scan, ExprNodeColumnDesc column) {
    this.scan = scan;
    this.column = column;
  }

  /** Empty unless this column of the key comes unchanged from one scan that nothing else reads. */
  static Optional<FilterTarget> of(JoinSites sites, JoinInput input, int key) {
    ExprNodeDesc expression = input.joinKeys().keys.get(key);
    List<Origin> origins = input.joinKeys().origins(Collections.singletonList(expression));
    if (whyNotByKey(input, key).isPresent() || origins.size() != 1) {
      return Optional.empty();
    }
    Table table = sites.plan.table(origins.get(0).scan).table;
    Operator<?> scan = sites.plan.operator(origins.get(0).scan);
    return origins
        .get(0)
        .column()
        .filter(column -> column.getTypeString().equals(expression.getTypeString()))
        .filter(
            column ->
                table.getCols().stream().anyMatch(c -> c.getName().equals(column.getColumn())))
        .filter(column -> !table.isNonNative() && feedsOnly(scan, input.edges.get(0).feeder))
        .map(column -> new FilterTarget((TableScanOperator) scan, column));
  }

  /** For a column of the key that has no target. */
  static String whyNone(JoinSites sites, JoinInput input, int key) {
    List<Origin> origins =
        input.joinKeys().origins(Collections.singletonList(input.joinKeys().keys.get(key)));
    if (whyNotByKey(input, key).isPresent()) {
      return whyNotByKey(input, key).get();
    } else if (origins.size() != 1) {
      return "its key does not come straight from one table's files";
    } else if (!feedsOnly(sites.plan.operator(origins.get(0).scan), input.edges.get(0).feeder)) {
      return "a LIMIT, a window or another insert needs all rows of its scan";
    }
    return origins.get(0).column().isPresent()
        ? "its key is not stored in its table's own files"
        : "its key is computed, or cast to the other side's type";
  }

  private static Optional<String> whyNotByKey(JoinInput input, int key) {
    String type = input.joinKeys().keys.get(key).getTypeString();
    if (input.joinKeys().nullSafe()[key]) {
      return Optional.of("its key is null-safe, and a filter would drop the NULLs");
    }
    return SAFE_TYPES.matcher(type).matches()
        ? Optional.empty()
        : Optional.of("its key is compared as " + type + ", and not as an integer, string or date");
  }

  private static boolean feedsOnly(Operator<?> scan, Operator<?> feeder) {
    Operator<?> operator = scan;
    while (!operator.equals(feeder)) {
      List<Operator<?>> readers = Operators.children(operator);
      if (readers.size() > 1) {
        readers.removeIf(FilterTarget::onlyPrunes);
      }
      if (readers.size() != 1 || !keepsKeysApart(operator)) {
        return false;
      }
      operator = readers.get(0);
    }
    return true;
  }

  /** The column is one of the keys of any GROUP BY on the way, or it would not have been traced. */
  private static boolean keepsKeysApart(Operator<?> operator) {
    Object desc = operator.getConf();
    return ROW_BY_ROW.contains(operator.getName())
        || Operators.isJoin(operator)
        || (desc instanceof GroupByDesc && !((GroupByDesc) desc).isGroupingSetsPresent());
  }

  /** A branch that collects keys for another scan ends in no file. */
  private static boolean onlyPrunes(Operator<?> branch) {
    return Operators.from(Collections.singletonList(branch)).stream()
        .noneMatch(operator -> operator.getConf() instanceof FileSinkDesc);
  }
}
