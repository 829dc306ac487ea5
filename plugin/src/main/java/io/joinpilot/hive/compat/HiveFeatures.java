package io.joinpilot.hive.compat;

import static io.joinpilot.hive.compat.Reflection.find;
import static io.joinpilot.hive.compat.Reflection.type;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.JoinOperator;
import org.apache.hadoop.hive.ql.exec.LimitOperator;
import org.apache.hadoop.hive.ql.exec.mr.MapredLocalTask;
import org.apache.hadoop.hive.ql.exec.persistence.MapJoinKey;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.optimizer.ConvertJoinMapJoin;
import org.apache.hadoop.hive.ql.optimizer.physical.CommonJoinTaskDispatcher;
import org.apache.hadoop.hive.ql.parse.OptimizeTezProcContext;
import org.apache.hadoop.hive.ql.parse.ParseContext;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.plan.MapredLocalWork;
import org.apache.hadoop.hive.ql.plan.VectorMapJoinDesc;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.ClassUtil;

/** What the running Hive can do. No version string is read, because vendors patch Hive. */
public final class HiveFeatures {
  private static final Pattern OTHER_CHARSET = Pattern.compile("-Dfile\\.encoding=(?!(?i)utf-?8)");

  private HiveFeatures() {}

  public static boolean runsJobsLocally(Configuration conf) {
    return conf.getTrimmed("mapreduce.framework.name", "local").equals("local");
  }

  /** Tasks are taken to have the server's default charset, unless their options name one. */
  public static boolean defaultsToUtf8(Configuration conf) {
    return Charset.defaultCharset().equals(StandardCharsets.UTF_8)
        && Stream.of(
                "hive.tez.java.opts",
                "mapreduce.map.java.opts",
                "mapred.child.java.opts",
                "tez.task.launch.cmd-opts",
                "tez.task.launch.cluster-default.cmd-opts")
            .noneMatch(key -> OTHER_CHARSET.matcher(conf.get(key, "")).find());
  }

  /** Whether some of a Tez statement's vertices may run in LLAP's daemons. */
  public static boolean usesLlap(Configuration conf) {
    return conf.getTrimmed("hive.execution.mode", "").equalsIgnoreCase("llap")
        && !conf.getTrimmed("hive.llap.execution.mode", "none").equalsIgnoreCase("none");
  }

  /** Hive 3.1 vectorizes a map join that carries a struct, array or map, and then fails on it. */
  public static boolean mapJoinCarriesComplexValues() {
    return find(VectorMapJoinDesc.class, "getSupportsValueTypes").isPresent();
  }

  /**
   * In Hive 4 the JVM of a local task fails as it sets the task up, which is tried here in the same
   * way.
   */
  public static boolean startsChildLocalTask() {
    return ChildProbe.STARTS;
  }

  /** Whether a statement that we steer can have one. If not, its local tasks run in the server. */
  public static boolean runsLocalTaskInChild(Configuration conf) {
    return conf.getBoolean(HiveKeys.LOCAL_TASK_IN_CHILD, true)
        && (startsChildLocalTask() || ourChildCommand(conf).isPresent())
        && (!isImpersonating() || ImpersonatedProbe.READS_SITE);
  }

  /**
   * What to put in place of Hadoop's script, to which Hive appends its own command and then splits
   * at spaces.
   */
  public static Optional<String> ourChildCommand(Configuration conf) {
    String script = conf.getTrimmed(HiveKeys.HADOOP_SCRIPT, "").split(" ", -1)[0];
    return Optional.ofNullable(ClassUtil.findContainingJar(HiveFeatures.class))
        .filter(jar -> !jar.contains(" ") && new File(script).canExecute())
        .map(jar -> script + " jar " + jar + " io.joinpilot.hive.mr.LocalTaskMain");
  }

  private static boolean isImpersonating() {
    try {
      return UserGroupInformation.getCurrentUser().getRealUser() != null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * To start the child, Hive reads its site file again. Hadoop denies an impersonated user its
   * includes.
   */
  private static final class ImpersonatedProbe {
    static final boolean READS_SITE = readsSite();

    private static boolean readsSite() {
      try {
        return new HiveConf().size() > 0;
      } catch (RuntimeException denied) {
        return false;
      }
    }
  }

  private static final class ChildProbe {
    static final boolean STARTS = starts();

    private static boolean starts() {
      for (Method setUp : MapredLocalTask.class.getDeclaredMethods()) {
        // Hive 3.1 has other parameters, and its child does not call this.
        if (setUp.getName().equals("initialize")
            && setUp.getParameterTypes()[2].getSimpleName().equals("TaskQueue")) {
          try {
            setUp.invoke(
                new MapredLocalTask(new MapredLocalWork(), new JobConf(false), true),
                new Object[setUp.getParameterCount()]);
          } catch (ReflectiveOperationException | HiveException e) {
            return false;
          }
        }
      }
      return true;
    }
  }

  /** Stands in for earlier fixes that add no member to probe for. */
  public static boolean hasAntiJoins() {
    return type("org.apache.hadoop.hive.ql.exec.vector.mapjoin.VectorMapJoinAntiJoinLongOperator")
        .isPresent();
  }

  /** Hive 4 borrows bits of the statement's id for the numbers of further tasks. */
  public static boolean limitsTransactionalWriters() {
    return !find(FileSinkDesc.class, "getMaxStmtId").isPresent();
  }

  public static boolean skipsTasksAfterALimit() {
    return find(LimitOperator.class, "onLimitReached").isPresent();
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
