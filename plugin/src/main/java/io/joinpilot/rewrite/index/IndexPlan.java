package io.joinpilot.rewrite.index;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;

/**
 * What a task needs to index one join. It travels inside the plan as lists of Hive's and Java's own
 * classes: where tasks run in the server, Hive reads a plan back with the classes of whichever
 * session added the jar first.
 */
final class IndexPlan {
  /** Every pair that matches meets one of these. */
  final List<Branch> branches;

  /**
   * The input whose rows must each be judged against all of the other's at once; -1 for an inner
   * join.
   */
  final int preserved;

  /** Whether a row with no match gives none. */
  final boolean dropsUnmatched;

  /** For the rows that an index holds. */
  final long mostBytes;

  IndexPlan(List<Branch> branches, int preserved, boolean dropsUnmatched, long mostBytes) {
    this.branches = branches;
    this.preserved = preserved;
    this.dropsUnmatched = dropsUnmatched;
    this.mostBytes = mostBytes;
  }

  static IndexPlan unpack(List<?> parts) {
    return new IndexPlan(
        each(parts.get(0), Branch::unpack),
        (Integer) parts.get(1),
        (Boolean) parts.get(2),
        (Long) parts.get(3));
  }

  List<?> pack() {
    return list(
        branches.stream().map(Branch::pack).collect(toList()),
        preserved,
        dropsUnmatched,
        mostBytes);
  }

  private static List<?> list(Object... parts) {
    return new ArrayList<>(Arrays.asList(parts));
  }

  private static <T> List<T> each(Object lists, Function<List<?>, T> unpack) {
    return ((List<?>) lists).stream().map(parts -> unpack.apply((List<?>) parts)).collect(toList());
  }

  /**
   * Equalities, or a range: a comparison in which the first input's value is the lesser, and one in
   * which it is the greater.
   */
  static final class Branch {
    final boolean isRange;
    final List<Comparison> comparisons;

    Branch(boolean isRange, List<Comparison> comparisons) {
      this.isRange = isRange;
      this.comparisons = comparisons;
    }

    private static Branch unpack(List<?> parts) {
      return new Branch((Boolean) parts.get(0), each(parts.get(1), Comparison::unpack));
    }

    private List<?> pack() {
      return list(isRange, comparisons.stream().map(Comparison::pack).collect(toList()));
    }
  }

  /**
   * Of a value of each input. Its expressions are by input, and are written over the join's output
   * columns.
   */
  static final class Comparison {
    final Scale scale;
    final boolean nullSafe;

    /** Several for a value that Hive may compute in more than one way. */
    final List<List<ExprNodeDesc>> forms;

    /** If one of these holds for a row, the comparison need not. */
    final List<List<ExprNodeDesc>> waivers;

    Comparison(
        Scale scale,
        boolean nullSafe,
        List<List<ExprNodeDesc>> forms,
        List<List<ExprNodeDesc>> waivers) {
      this.scale = scale;
      this.nullSafe = nullSafe;
      this.forms = forms;
      this.waivers = waivers;
    }

    @SuppressWarnings("unchecked")
    private static Comparison unpack(List<?> parts) {
      return new Comparison(
          Scale.valueOf((String) parts.get(0)),
          (Boolean) parts.get(1),
          (List<List<ExprNodeDesc>>) parts.get(2),
          (List<List<ExprNodeDesc>>) parts.get(3));
    }

    private List<?> pack() {
      return list(scale.name(), nullSafe, forms, waivers);
    }
  }
}
