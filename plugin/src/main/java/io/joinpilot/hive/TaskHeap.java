package io.joinpilot.hive;

import io.joinpilot.join.Engine;
import java.util.Locale;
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

  private TaskHeap() {}

  public static long of(Engine engine, Configuration conf) {
    if (engine == Engine.MR) {
      long localTask = conf.getLong("hive.mapred.local.mem", 0) * MIB;
      boolean inProcess = conf.get("mapreduce.framework.name", "local").equals("local");
      return Math.min(
          mapper(conf, "mapreduce.job.heap.memory-mb.ratio", inProcess),
          localTask > 0 ? localTask : Runtime.getRuntime().maxMemory());
    }
    String share = "tez.container.max.java.heap.fraction";
    long container = conf.getLong("hive.tez.container.size", -1);
    // Hive ignores hive.tez.java.opts unless the container's size is set too.
    return container > 0
        ? maxHeap(conf.get("hive.tez.java.opts", "")).orElse(shareOf(container, conf, share))
        : mapper(conf, share, conf.getBoolean("tez.local.mode", false));
  }

  private static long mapper(Configuration conf, String shareKey, boolean inProcess) {
    long container = conf.getLong("mapreduce.map.memory.mb", -1);
    long unset =
        inProcess
            ? Runtime.getRuntime().maxMemory()
            : shareOf(DEFAULT_CONTAINER_MIB, conf, shareKey);
    return maxHeap(conf.get("mapreduce.map.java.opts", conf.get("mapred.child.java.opts", "")))
        .orElse(container > 0 ? shareOf(container, conf, shareKey) : unset);
  }

  private static long shareOf(long containerMib, Configuration conf, String shareKey) {
    double share = conf.getDouble(shareKey, DEFAULT_HEAP_SHARE);
    return (long) ((double) (containerMib * MIB) * (share > 0 ? share : DEFAULT_HEAP_SHARE));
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
