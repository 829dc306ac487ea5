package io.joinpilot.hive.compat;

import static io.joinpilot.hive.compat.Reflection.call;
import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Optional;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.JoinOperator;
import org.apache.hadoop.hive.ql.optimizer.ConvertJoinMapJoin;
import org.apache.hadoop.hive.ql.parse.ParseContext;

/** Asks Hive's optimizer for Tez which input it would stream, without converting the join. */
public final class HivesBigTable {
  // The optimizer sets these for itself before it asks, in the versions that have them.
  private static final Optional<Field> LOAD_FACTOR =
      Reflection.field(ConvertJoinMapJoin.class, "hashTableLoadFactor");
  private static final Optional<Field> TABLE_KIND =
      Reflection.field(ConvertJoinMapJoin.class, "hashMapDataStructure");

  private static final String HIVE_3_QUESTION = "getMapJoinConversionPos";
  private static final boolean ANSWERS_WITH_POSITION =
      Arrays.stream(ConvertJoinMapJoin.class.getDeclaredMethods())
          .anyMatch(method -> method.getName().equals(HIVE_3_QUESTION));

  private HivesBigTable() {}

  /** -1 if Hive would make no map join. */
  public static int of(JoinOperator join, ParseContext parse) {
    HiveConf conf = parse.getConf();
    ConvertJoinMapJoin optimizer = new ConvertJoinMapJoin();
    LOAD_FACTOR.ifPresent(
        field -> Reflection.set(field, optimizer, conf.getFloat("hive.hashtable.loadfactor", 0)));
    TABLE_KIND.ifPresent(
        field ->
            Reflection.set(
                field,
                optimizer,
                call(field.getType().getEnumConstants()[0], "of", join.getConf())));
    long threshold = conf.getLong(HiveKeys.UNCONDITIONAL_SIZE, 0);
    Object[] question = {join, HiveApi.tezContext(parse), 1, false, threshold, true};
    if (ANSWERS_WITH_POSITION) {
      return (Integer) requireNonNull(call(optimizer, HIVE_3_QUESTION, question));
    }
    Object conversion = call(optimizer, "getMapJoinConversion", question);
    return conversion == null ? -1 : (Integer) requireNonNull(call(conversion, "getBigTablePos"));
  }
}
