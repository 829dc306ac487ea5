package io.joinpilot.hive.mr;

import io.joinpilot.hive.compat.HiveApi;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.SerializationUtilities;
import org.apache.hadoop.hive.ql.exec.mr.ExecDriver;
import org.apache.hadoop.hive.ql.exec.mr.MapredLocalTask;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.MapredLocalWork;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.StringUtils;

/**
 * Runs MapReduce's local task in a JVM of its own. Hive 4's main class for that sets the task up a
 * second time, without its settings, and fails. This one stands before it on Hive's command line.
 */
public final class LocalTaskMain {
  /** {@code jar}, Hive's jar and its main class. */
  private static final int HIVES_OWN_COMMAND = 3;

  private LocalTaskMain() {}

  public static void main(String[] command) throws IOException, HiveException {
    List<String> options = Arrays.asList(command).subList(HIVES_OWN_COMMAND, command.length);
    if (!options.contains("-localtask")) {
      ExecDriver.main(options.toArray(new String[0]));
      return;
    }
    JobConf job = new JobConf(MapredLocalTask.class);
    job.addResource(new Path(value(options, "-jobconffile")));
    Optional.ofNullable(System.getenv(UserGroupInformation.HADOOP_TOKEN_FILE_LOCATION))
        .ifPresent(tokens -> job.set("mapreduce.job.credentials.binary", tokens));
    List<URL> jars = new ArrayList<>();
    for (String jar : StringUtils.getStringCollection(value(options, "-libjars"))) {
      jars.add(new File(new Path(jar).toUri().getPath()).toURI().toURL());
    }
    ClassLoader loader =
        new URLClassLoader(
            jars.toArray(new URL[0]), Thread.currentThread().getContextClassLoader());
    Thread.currentThread().setContextClassLoader(loader);
    job.setClassLoader(loader);
    MapredLocalWork work;
    try (InputStream plan = FileSystem.getLocal(job).open(new Path(value(options, "-plan")))) {
      work = SerializationUtilities.deserializePlan(plan, MapredLocalWork.class);
    }
    System.exit(HiveApi.runInThisJvm(new MapredLocalTask(work, job, /* isSilent= */ false)));
  }

  private static String value(List<String> options, String name) {
    return options.contains(name) ? options.get(options.indexOf(name) + 1) : "";
  }
}
