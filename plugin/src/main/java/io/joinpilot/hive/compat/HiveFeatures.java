package io.joinpilot.hive.compat;

import static io.joinpilot.hive.compat.Reflection.find;
import static io.joinpilot.hive.compat.Reflection.type;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.JoinOperator;
import org.apache.hadoop.hive.ql.exec.persistence.MapJoinKey;
import org.apache.hadoop.hive.ql.optimizer.ConvertJoinMapJoin;
import org.apache.hadoop.hive.ql.optimizer.physical.CommonJoinTaskDispatcher;
import org.apache.hadoop.hive.ql.parse.OptimizeTezProcContext;
import org.apache.hadoop.hive.ql.parse.ParseContext;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.VectorMapJoinDesc;

/** What the running Hive can do. No version string is read, because vendors patch Hive. */
public final class HiveFeatures {
  private HiveFeatures() {}

  /** Hive 3.1 vectorizes a map join that carries a struct, array or map, and then fails on it. */
  public static boolean mapJoinCarriesComplexValues() {
    return find(VectorMapJoinDesc.class, "getSupportsValueTypes").isPresent();
  }

  /** Hive 4 leaves a shuffle that sorts alone, and has this method to tell one. */
  public static boolean skipsSortedShuffles() {
    return !find(ReduceSinkDesc.class, "isOrdering").isPresent();
  }

  /** They came after the last fix to the vectorized outer join that we depend on. */
  public static boolean hasAntiJoins() {
    return type("org.apache.hadoop.hive.ql.exec.vector.mapjoin.VectorMapJoinAntiJoinLongOperator")
        .isPresent();
  }

  /** Hive 4 cuts a text file's header and footer out of its splits, where 3.1 reads past them. */
  public static boolean skipsLinesBySplit() {
    return type("org.apache.hadoop.hive.ql.io.SkippingTextInputFormat").isPresent();
  }

  /** Whether Tez's packed hash table can hold these keys. In Hive 3.1 it cannot hold a decimal. */
  public static boolean packsKeys(List<ExprNodeDesc> keys) {
    return keys.stream().allMatch(key -> MapJoinKey.isSupportedField(key.getTypeInfo()));
  }

  /** What steering needs and this Hive lacks, if anything. */
  public static Optional<String> lacks() {
    return Probe.LACKS;
  }

  private static final class Probe {
    static final Optional<String> LACKS = probe();

    private static Optional<String> probe() {
      try {
        int parameters = OptimizeTezProcContext.class.getConstructors()[0].getParameterCount();
        if (parameters != 2 && parameters != 4) {
          return Optional.of("a known constructor of OptimizeTezProcContext");
        }
        require(ConvertJoinMapJoin.class, "process");
        require(JoinOperator.class, "setCompilationOpContext");
        require(CommonJoinTaskDispatcher.class, "processCurrentTask");
        require(CommonJoinTaskDispatcher.class, "getTotalKnownInputSize");
        require(ParseContext.class, "setTopOps");
        HiveApi.noTraits();
        for (String key : HiveKeys.NEEDED_TO_STEER) {
          if (HiveConf.getConfVars(key) == null) {
            return Optional.of("the setting " + key);
          }
        }
        return Optional.empty();
      } catch (RuntimeException | LinkageError e) {
        return Optional.of(String.valueOf(e.getMessage()));
      }
    }

    private static void require(Class<?> type, String name) {
      if (Arrays.stream(type.getMethods()).noneMatch(method -> method.getName().equals(name))) {
        throw new NoSuchMethodError(type.getSimpleName() + "." + name);
      }
    }
  }
}
