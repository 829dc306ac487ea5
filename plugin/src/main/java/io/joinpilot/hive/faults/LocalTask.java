package io.joinpilot.hive.faults;

import io.joinpilot.hive.compat.Expressions;
import io.joinpilot.hive.compat.Functions;
import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.HiveFeatures;
import io.joinpilot.hive.compat.HiveKeys;
import io.joinpilot.hive.expr.Operands;
import io.joinpilot.hive.table.TableRead;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.metadata.Partition;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.ScriptDesc;
import org.apache.hadoop.hive.ql.plan.TableScanDesc;
import org.apache.hadoop.hive.ql.plan.UDTFDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;

/** What MapReduce's local task cannot do for an input that a mapper can. */
final class LocalTask {
  private LocalTask() {}

  /**
   * Starting a JVM takes seconds, so where it would have to be ours, tiny tables stay in the
   * server.
   */
  static void runWhereItCan(SteeredPlan plan) {
    Configuration conf = plan.settings.conf;
    if (!HiveFeatures.runsLocalTaskInChild(conf)
        || (!HiveFeatures.startsChildLocalTask() && !plan.mayHashMuch)) {
      plan.settings.set(HiveKeys.LOCAL_TASK_IN_CHILD, false);
    } else if (!HiveFeatures.startsChildLocalTask()) {
      HiveFeatures.ourChildCommand(conf)
          .ifPresent(command -> plan.settings.set(HiveKeys.HADOOP_SCRIPT, command));
    }
  }

  static boolean lacksAColumn(InputShape input) {
    return input.operators.stream()
        .map(Operator::getConf)
        .anyMatch(desc -> desc instanceof TableScanDesc && ((TableScanDesc) desc).hasVirtualCols());
  }

  /**
   * It takes a partition's SerDe only if a property differs that the SerDe declares, and this one
   * is not declared.
   */
  static boolean missesAPartitionsTimestampFormats(InputShape input) {
    for (TableRead scan : input.scans) {
      String ofTable = Readers.properties(scan).get(Readers.TIMESTAMP_FORMATS);
      for (Partition partition : scan.partitions()) {
        SerDeInfo serde = partition.getTPartition().getSd().getSerdeInfo();
        String own =
            serde.isSetParameters() ? serde.getParameters().get(Readers.TIMESTAMP_FORMATS) : null;
        if (own != null && !own.equals(ofTable)) {
          return true;
        }
      }
    }
    return false;
  }

  /** It runs on the server's machine, and never calls a function's {@code configure}. */
  static boolean lacksATasksContext(InputShape input) {
    return input.operators.stream().anyMatch(operator -> operator.getConf() instanceof ScriptDesc)
        || Stream.concat(functions(input).stream(), functionsInJoin(input).stream())
            .map(Object::getClass)
            .distinct()
            .anyMatch(function -> needsContext(function, input.conf));
  }

  /** The functions, table functions and aggregates of an input's own operators. */
  static List<Object> functions(InputShape input) {
    List<Object> functions = new ArrayList<>();
    for (Operator<?> operator : input.operators) {
      Object desc = operator.getConf();
      functions.addAll(Expressions.functions(Operands.of(operator)));
      if (desc instanceof UDTFDesc) {
        functions.add(((UDTFDesc) desc).getGenericUDTF());
      } else if (desc instanceof GroupByDesc) {
        HiveApi.aggregators((GroupByDesc) desc)
            .forEach(call -> functions.add(call.getGenericUDAFEvaluator()));
      }
    }
    return functions;
  }

  static List<GenericUDF> functionsInJoin(InputShape input) {
    List<ExprNodeDesc> expressions = new ArrayList<>(input.keys);
    expressions.addAll(input.values);
    expressions.addAll(input.filters);
    return Expressions.functions(expressions);
  }

  /** Hive's own fall back on the default settings, which is wrong only if those were changed. */
  private static boolean needsContext(Class<?> function, Configuration conf) {
    String name = function.getName();
    return Functions.isConfigured(function)
        && (!Functions.isHives(name)
            || name.endsWith("SurrogateKey")
            || Stream.of(
                    "hive.local.time.zone",
                    "hive.datetime.formatter",
                    "hive.datetime.formatter.resolver.style",
                    "hive.masking.algo",
                    "hive.use.googleregex.engine",
                    "hive.strict.timestamp.conversion",
                    "hive.int.timestamp.conversion.in.seconds")
                .anyMatch(key -> !HiveKeys.isDefault(conf, key)));
  }
}
