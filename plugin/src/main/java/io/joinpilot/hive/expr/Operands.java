package io.joinpilot.hive.expr;

import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.compat.Reflection;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.CommonMergeJoinDesc;
import org.apache.hadoop.hive.ql.plan.DynamicPruningEventDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.FilterDesc;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.HashTableSinkDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.apache.hadoop.hive.ql.plan.TableScanDesc;
import org.jspecify.annotations.Nullable;

/**
 * The expressions that an operator evaluates. They are found by the types of its descriptor's
 * fields, so that an operator which we do not know has them too.
 */
public final class Operands {
  private static final Map<Class<?>, List<Field>> FIELDS = new ConcurrentHashMap<>();

  private Operands() {}

  /** Whether this one of them is a condition that Hive would vectorize as a filter. */
  static boolean filters(Operator<?> operator, ExprNodeDesc expression) {
    Object desc = operator.getConf();
    return desc instanceof FilterDesc
        || (desc instanceof JoinDesc
            && ((JoinDesc) desc).getFilters() != null
            && ((JoinDesc) desc)
                .getFilters().values().stream()
                    .anyMatch(ofInput -> Operators.copy(ofInput).contains(expression)));
  }

  public static List<ExprNodeDesc> of(Operator<?> operator) {
    List<ExprNodeDesc> found = new ArrayList<>();
    replace(
        operator,
        expression -> {
          found.add(expression);
          return expression;
        });
    return found;
  }

  static void replace(Operator<?> operator, UnaryOperator<ExprNodeDesc> change) {
    Object desc = operator.getConf();
    // A scan's filter goes to its reader, and an event's key to Tez's master, in any plan.
    if (desc == null
        || desc instanceof TableScanDesc
        || desc instanceof DynamicPruningEventDesc
        || ColumnStatsSteps.include(operator)) {
      return;
    }
    List<Object> holders = new ArrayList<>(Collections.singletonList(desc));
    if (desc instanceof GroupByDesc) {
      holders.addAll(HiveApi.aggregators((GroupByDesc) desc));
    }
    for (Object holder : holders) {
      for (Field field : FIELDS.computeIfAbsent(holder.getClass(), Operands::fields)) {
        Object value = Reflection.get(field, holder);
        Object changed = replaced(value, change, input -> evaluates(operator, field, input));
        if (!Objects.equals(changed, value)) {
          Reflection.set(field, holder, changed);
        }
      }
    }
  }

  /** A join's descriptor also has the keys and values that other tasks compute for it. */
  private static boolean evaluates(Operator<?> join, Field field, int input) {
    Object desc = join.getConf();
    if (desc instanceof HashTableSinkDesc) {
      return input != ((HashTableSinkDesc) desc).getPosBigTable();
    }
    if (Operators.isMapJoin(join)) {
      return input == ((MapJoinDesc) desc).getPosBigTable();
    }
    return !(desc instanceof CommonMergeJoinDesc && field.getName().equals("keys"));
  }

  /** Lists and maps are copied, as Hive shares them between descriptors. */
  private static @Nullable Object replaced(
      @Nullable Object value, UnaryOperator<ExprNodeDesc> change, IntPredicate inputs) {
    if (value instanceof ExprNodeDesc) {
      return change.apply((ExprNodeDesc) value);
    }
    if (value instanceof List) {
      List<@Nullable Object> list = new ArrayList<>((List<?>) value);
      list.replaceAll(element -> replaced(element, change, inputs));
      return list;
    }
    if (value instanceof Map) {
      Map<Object, @Nullable Object> byInput = new LinkedHashMap<>((Map<?, ?>) value);
      byInput.replaceAll(
          (input, list) -> inputs.test((Byte) input) ? replaced(list, change, inputs) : list);
      return byInput;
    }
    return value;
  }

  private static List<Field> fields(Class<?> descriptor) {
    List<Field> fields = Reflection.fields(descriptor);
    fields.removeIf(
        field ->
            !field
                .getGenericType()
                .getTypeName()
                .replaceAll("(\\w+\\.)+", "")
                .matches("(Map<Byte, )?((Array)?List<)?ExprNodeDesc>*"));
    return fields;
  }
}
