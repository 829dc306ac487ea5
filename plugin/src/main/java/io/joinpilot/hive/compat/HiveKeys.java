package io.joinpilot.hive.compat;

import io.joinpilot.join.Words;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;

/** Hive's settings by name: Hive 4 renamed their constants. */
public final class HiveKeys {
  public static final String AUTO_CONVERT = "hive.auto.convert.join";
  public static final String UNCONDITIONAL = "hive.auto.convert.join.noconditionaltask";
  public static final String UNCONDITIONAL_SIZE = "hive.auto.convert.join.noconditionaltask.size";
  public static final String SMALL_TABLE_SIZE = "hive.mapjoin.smalltable.filesize";
  public static final String SORT_MERGE = "hive.auto.convert.sortmerge.join";
  public static final String SORT_MERGE_IN_REDUCER = "hive.auto.convert.sortmerge.join.reduce.side";
  public static final String SORT_MERGE_ON_MR = "hive.optimize.bucketmapjoin.sortedmerge";
  public static final String SELECTOR =
      "hive.auto.convert.sortmerge.join.bigtable.selection.policy";
  public static final String PARTITIONED_HASH = "hive.optimize.dynamic.partition.hashjoin";
  public static final String CORRELATION = "hive.optimize.correlation";
  public static final String SHARED_WORK = "hive.optimize.shared.work";
  public static final String IGNORE_HINT = "hive.ignore.mapjoin.hint";
  public static final String VECTORIZER_OVERRIDE =
      "hive.test.vectorized.execution.enabled.override";

  public static final String VECTORIZED = "hive.vectorized.execution.enabled";
  public static final String LOCAL_TASK_IN_CHILD = "hive.exec.submit.local.task.via.child";
  public static final String HADOOP_SCRIPT = "hadoop.bin.path";
  public static final String HEAP_CHECK_ROWS = "hive.mapjoin.check.memory.rows";
  public static final String CARTESIAN_EDGE = "hive.tez.cartesian-product.enabled";
  public static final String SKEW_JOIN = "hive.optimize.skewjoin";

  public static final String SAFE_ON_EXTERNAL_TABLES =
      "hive.disable.unsafe.external.table.operations";
  public static final String BUCKET_MAP_JOIN_ON_TEZ = "hive.convert.join.bucket.mapjoin.tez";
  public static final List<String> RUNTIME_FILTERS =
      Collections.unmodifiableList(
          Arrays.asList(
              "hive.tez.dynamic.partition.pruning", "hive.tez.dynamic.semijoin.reduction"));

  static final List<String> NEEDED_TO_STEER =
      Collections.unmodifiableList(
          Arrays.asList(
              AUTO_CONVERT,
              UNCONDITIONAL_SIZE,
              SORT_MERGE,
              SORT_MERGE_IN_REDUCER,
              SELECTOR,
              VECTORIZER_OVERRIDE));

  private HiveKeys() {}

  /** A size setting's name and value, for a reason. */
  public static String withSize(Configuration conf, String key) {
    return key + " (" + Words.bytes(conf.getLong(key, 0)) + ")";
  }

  /** True also of a setting that this Hive does not have. */
  public static boolean isDefault(Configuration conf, String key) {
    HiveConf.ConfVars setting = HiveConf.getConfVars(key);
    return setting == null
        || conf.get(key, setting.getDefaultValue()).equalsIgnoreCase(setting.getDefaultValue());
  }

  public static void switchOffMapJoins(Configuration conf, ConfSwitch settings) {
    if (conf.getBoolean(AUTO_CONVERT, true)) {
      settings.set(AUTO_CONVERT, false);
      // With every kind of map join off, Hive would merge joins' shuffles with their neighbours'.
      settings.set(UNCONDITIONAL, true);
    }
  }
}
