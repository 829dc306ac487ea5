package io.joinpilot.hive.compat;

import io.joinpilot.join.Engine;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;

/** The heap of the JVMs that build hash tables, worked out as Hive, Tez and Hadoop set it. */
public final class TaskHeap {
  private static final Pattern MAX_HEAP = Pattern.compile("-Xmx(\\d+)([kKmMgGtT]?)");
  private static final long MIB = 1 << 20;
  private static final long DEFAULT_CONTAINER_MIB = 1024;
  private static final double DEFAULT_HEAP_SHARE = 0.8;
  private static final double MAPPERS_SHARE_FOR_TABLES = 0.7;
  private static final String MAPPER_CONTAINER = "mapreduce.map.memory.mb";

  // What Tez makes of a heap fraction of -1.
  private static final long SMALL_CONTAINER_MIB = 4096;
  private static final double SMALL_CONTAINERS_SHARE = 0.7;

  private TaskHeap() {}

  public static long of(Engine engine, Configuration conf) {
    boolean child = engine == Engine.MR && HiveFeatures.runsLocalTaskInChild(conf);
    return of(engine, conf, child ? Optional.of(System.getenv()) : Optional.empty());
  }

  /** Beside its sort buffer and its other operators. */
  public static long mapperCanLoad(Configuration conf) {
    long heap = mapper(conf);
    return Math.max(
        heap / 10,
        (long) (MAPPERS_SHARE_FOR_TABLES * (double) heap)
            - conf.getLong("mapreduce.task.io.sort.mb", 100) * MIB);
  }

  /** What the hash tables of all statements together may take of the server's own heap. */
  public static long serversAllowance() {
    return Runtime.getRuntime().maxMemory() / 2;
  }

  /** {@code childEnvironment} is empty if the local task runs in the server. */
  static long of(
      Engine engine, Configuration conf, Optional<Map<String, String>> childEnvironment) {
    return engine == Engine.TEZ
        ? Math.min(onTez(conf), llapExecutor(conf))
        : Math.min(
            mapper(conf),
            childEnvironment
                .map(environment -> localTask(conf, environment))
                .orElse(Runtime.getRuntime().maxMemory()));
  }

  private static long onTez(Configuration conf) {
    long container = conf.getLong("hive.tez.container.size", -1);
    // Hive ignores hive.tez.java.opts unless the container's size is set too.
    String options =
        String.join(
            " ",
            TezSite.get(conf, "tez.task.launch.cluster-default.cmd-opts", ""),
            TezSite.get(conf, "tez.task.launch.cmd-opts", ""),
            container > 0 ? conf.get("hive.tez.java.opts", "") : mapperOptions(conf));
    container = container > 0 ? container : conf.getLong(MAPPER_CONTAINER, -1);
    if (container <= 0 && conf.getBoolean("tez.local.mode", false)) {
      return maxHeap(options).orElse(Runtime.getRuntime().maxMemory());
    }
    container = container > 0 ? container : DEFAULT_CONTAINER_MIB;
    double share =
        Double.parseDouble(TezSite.get(conf, "tez.container.max.java.heap.fraction", "0.8"));
    if (share <= 0 || share >= 1) {
      share = container < SMALL_CONTAINER_MIB ? SMALL_CONTAINERS_SHARE : DEFAULT_HEAP_SHARE;
    }
    return maxHeap(options).orElse((long) ((double) (container * MIB) * share));
  }

  /** A daemon's tasks share its heap. Any vertex may still run in a container. */
  private static long llapExecutor(Configuration conf) {
    return HiveFeatures.usesLlap(conf)
        ? conf.getLong("hive.llap.daemon.memory.per.instance.mb", 4096)
            * MIB
            / Math.max(1, conf.getInt("hive.llap.daemon.num.executors", 4))
        : Long.MAX_VALUE;
  }

  private static long mapper(Configuration conf) {
    long container = conf.getLong(MAPPER_CONTAINER, -1);
    double share = conf.getDouble("mapreduce.job.heap.memory-mb.ratio", DEFAULT_HEAP_SHARE);
    long byContainer =
        (long) ((double) ((container > 0 ? container : DEFAULT_CONTAINER_MIB) * MIB) * share);
    boolean inProcess = HiveFeatures.runsJobsLocally(conf);
    return maxHeap(mapperOptions(conf))
        .orElse(container <= 0 && inProcess ? Runtime.getRuntime().maxMemory() : byContainer);
  }

  private static String mapperOptions(Configuration conf) {
    return conf.get("mapreduce.map.java.opts", conf.get("mapred.child.java.opts", ""));
  }

  /**
   * In a child JVM it inherits the server's environment, and Hadoop's script reads the heap there.
   */
  private static long localTask(Configuration conf, Map<String, String> environment) {
    String client =
        environment.getOrDefault(
            "HIVE_LOCAL_TASK_CHILD_OPTS", environment.getOrDefault("HADOOP_CLIENT_OPTS", ""));
    long asked = conf.getLong("hive.mapred.local.mem", 0);
    String size = environment.getOrDefault("HADOOP_HEAPSIZE_MAX", asked > 0 ? "" + asked : "");
    return maxHeap(
            String.join(
                " ",
                "-Xmx" + (size.matches("\\d+") ? size + "m" : size),
                environment.getOrDefault("HADOOP_OPTS", ""),
                client))
        .orElse(Runtime.getRuntime().maxMemory());
  }

  /** The last of several, as in the JVM. */
  private static OptionalLong maxHeap(String javaOptions) {
    OptionalLong heap = OptionalLong.empty();
    Matcher option = MAX_HEAP.matcher(javaOptions);
    while (option.find()) {
      String unit = option.group(2).toLowerCase(Locale.ROOT);
      int shift = unit.isEmpty() ? 0 : 10 * (1 + "kmgt".indexOf(unit));
      heap = OptionalLong.of(Long.parseLong(option.group(1)) << shift);
    }
    return heap;
  }
}
