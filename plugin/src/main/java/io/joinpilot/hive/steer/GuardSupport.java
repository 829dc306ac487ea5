package io.joinpilot.hive.steer;

import io.joinpilot.hive.compat.HiveFeatures;
import io.joinpilot.join.Engine;
import java.security.CodeSource;
import java.util.Arrays;
import java.util.Optional;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.session.SessionState;

/** Whether a hash table can be cut off at the budget on this server, and the statement go on. */
public final class GuardSupport {
  private GuardSupport() {}

  public static Optional<String> whyNot(Engine engine, HiveConf conf, int retriesUsed) {
    if (engine == Engine.TEZ) {
      boolean retries =
          conf.getBoolean("hive.query.reexecution.enabled", false)
              && conf.getTrimmedStringCollection("hive.query.reexecution.strategies")
                  .contains("reoptimize");
      if (!retries) {
        return Optional.of(
            "hive.query.reexecution.enabled and its reoptimize strategy are not both on");
      }
      if (retriesUsed >= conf.getInt("hive.query.reexecution.max.count", 0)) {
        return Optional.of("Hive would not run the statement again");
      }
    }
    return engine == Engine.TEZ
            || (HiveFeatures.runsLocalTaskInChild(conf) && HiveFeatures.startsChildLocalTask())
        ? whyNotIn(engine, conf, engine == Engine.TEZ && conf.getBoolean("tez.local.mode", false))
        : Optional.empty();
  }

  /** In its tasks, and in MapReduce's local task. */
  public static boolean loadsOurClassesEverywhere(Engine engine, HiveConf conf) {
    return !whyNotInTasks(engine, conf).isPresent()
        && (engine == Engine.TEZ || !whyNot(engine, conf, 0).isPresent());
  }

  /** Why the statement's tasks cannot load a class of ours. */
  public static Optional<String> whyNotInTasks(Engine engine, HiveConf conf) {
    boolean local =
        engine == Engine.TEZ
            ? conf.getBoolean("tez.local.mode", false)
            : HiveFeatures.runsJobsLocally(conf)
                && !conf.getBoolean("hive.exec.submitviachild", false);
    return whyNotIn(engine, conf, local);
  }

  private static Optional<String> whyNotIn(Engine engine, HiveConf conf, boolean thisJvm) {
    if (engine == Engine.TEZ && HiveFeatures.usesLlap(conf)) {
      return Optional.of("LLAP's daemons do not load a session's jars");
    }
    return thisJvm || isJarShipped(conf)
        ? Optional.empty()
        : Optional.of("tasks lack JoinPilot's jar, which is neither an added nor an auxiliary jar");
  }

  private static boolean isJarShipped(HiveConf conf) {
    CodeSource code = GuardSupport.class.getProtectionDomain().getCodeSource();
    String shipped =
        Utilities.getResourceFiles(conf, SessionState.ResourceType.JAR) + "," + conf.getAuxJars();
    return code != null
        && Arrays.stream(shipped.split(",", -1))
            .map(GuardSupport::fileName)
            .anyMatch(fileName(code.getLocation().getPath())::equals);
  }

  private static String fileName(String path) {
    return path.substring(path.lastIndexOf('/') + 1).trim();
  }
}
