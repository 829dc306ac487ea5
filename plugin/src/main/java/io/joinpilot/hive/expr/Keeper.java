package io.joinpilot.hive.expr;

import io.joinpilot.hive.compat.ConfSwitch;
import io.joinpilot.hive.compat.Expressions;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.compat.Splice;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;

/** Has each doubtful call of a steered plan run the code that it runs in Hive's own plan. */
public final class Keeper {
  private final Ways hives;
  private final HiveConf conf;

  public Keeper(Ways hives, HiveConf conf) {
    this.hives = hives;
    this.conf = conf;
  }

  /** Once the joins are converted, and before Hive vectorizes the plan. */
  public void keepRowByRow(List<Operator<?>> operators, ConfSwitch settings) {
    if (!hives.vectorizeNarrowResults()) {
      // Arithmetic then overflows as it does row by row, and needs no macro.
      settings.set(ProvenCalls.CHECKED_ARITHMETIC, true);
    }
    Doubts doubts = new Doubts(conf);
    for (Operator<?> operator : operators) {
      replaceUnits(
          operator,
          any -> true,
          (unit, isCondition) ->
              isRowByRow(doubts.in(operator, unit, isCondition)) && RowByRow.canKeep(unit)
                  ? rowByRow(unit, doubts.calls(unit, isCondition))
                  : unit);
      List<Doubt> left = doubts.ofItself(operator);
      Operands.of(operator).forEach(expression -> left.addAll(doubts.in(operator, expression)));
      if (left.stream().anyMatch(doubt -> isRowByRow(Collections.singletonList(doubt)))) {
        Splice.stopVectorizing(operator);
      }
    }
  }

  private boolean isRowByRow(List<Doubt> doubts) {
    return hives.ofAll(doubts).equals(Optional.of(Way.ROW_BY_ROW));
  }

  private static ExprNodeDesc rowByRow(ExprNodeDesc unit, List<ExprNodeDesc> doubtful) {
    // Spelling a comparison out repeats its operands, so one within another would multiply.
    boolean onlyNans =
        doubtful.stream().map(Signatures::of).allMatch(NanOrder::canSpellOut)
            && doubtful.stream()
                .allMatch(
                    call ->
                        Collections.disjoint(
                            Expressions.parts(Operators.arguments(call)), doubtful));
    return onlyNans ? spellOut(unit, doubtful) : RowByRow.of(unit);
  }

  private static ExprNodeDesc spellOut(ExprNodeDesc part, List<ExprNodeDesc> comparisons) {
    ExprNodeDesc within = Expressions.withArguments(part, each -> spellOut(each, comparisons));
    return comparisons.contains(part)
        ? NanOrder.spelledOut((ExprNodeGenericFuncDesc) within)
        : within;
  }

  /** In the finished plan, whose tasks must be able to load a class of ours. */
  public void keepVectorized(List<Task<?>> roots) {
    Doubts doubts = new Doubts(conf);
    for (Chain chain : Chain.of(roots)) {
      for (Operator<?> operator : chain.operators) {
        replaceUnits(
            operator,
            expression -> !chain.vectorizes(operator, expression),
            (unit, filters) -> vectorized(operator, unit, filters, doubts));
      }
    }
  }

  private ExprNodeDesc vectorized(
      Operator<?> operator, ExprNodeDesc unit, boolean filters, Doubts doubts) {
    Way way = hives.ofAll(doubts.in(operator, unit, filters)).orElse(Way.ROW_BY_ROW);
    if (way == Way.VECTORIZED
        && unit instanceof ExprNodeGenericFuncDesc
        && Adaptor.runs((ExprNodeGenericFuncDesc) unit, conf)) {
      // The adaptor is handed each argument by itself, cut to its type.
      return Expressions.withArguments(unit, each -> vectorized(operator, each, false, doubts));
    }
    if (way == Way.ROW_BY_ROW
        || (way == Way.VECTORIZED_UNCUT && !LaterUses.isOnlySummed(operator, unit))
        || !RowByRow.canKeep(unit)
        || !doubts.calls(unit, filters).stream()
            .map(Signatures::of)
            .allMatch(ProvenCalls::isSameInAnyBatch)) {
      return unit;
    }
    try {
      return AsVectorized.of(
          unit,
          filters
              ? AsVectorized.Use.FILTER
              : way == Way.VECTORIZED ? AsVectorized.Use.VALUE : AsVectorized.Use.UNCUT_VALUE,
          conf);
    } catch (HiveException notVectorized) {
      return unit; // The rehearsal then finds it changed.
    }
  }

  /**
   * An expression is kept as a whole, so that its parts are evaluated for the same rows as before.
   * A filter's conditions each stand alone, and so do the arguments of what we or Hive added.
   */
  private static void replaceUnits(
      Operator<?> operator,
      Predicate<ExprNodeDesc> chosen,
      BiFunction<ExprNodeDesc, Boolean, ExprNodeDesc> change) {
    Operands.replace(
        operator,
        each ->
            chosen.test(each)
                ? replaceUnits(each, Operands.filters(operator, each), change)
                : each);
  }

  private static ExprNodeDesc replaceUnits(
      ExprNodeDesc part, boolean filters, BiFunction<ExprNodeDesc, Boolean, ExprNodeDesc> change) {
    boolean and = filters && FunctionRegistry.isOpAnd(part);
    return and || Doubts.isPlumbing(part)
        ? Expressions.withArguments(part, each -> replaceUnits(each, and, change))
        : change.apply(part, filters);
  }
}
