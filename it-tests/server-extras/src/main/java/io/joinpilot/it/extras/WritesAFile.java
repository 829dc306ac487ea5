package io.joinpilot.it.extras;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.hooks.ExecuteWithHookContext;
import org.apache.hadoop.hive.ql.hooks.HookContext;

/** A hook that changes a table's file after a statement is compiled, and before it runs. */
public final class WritesAFile implements ExecuteWithHookContext {
  @Override
  public void run(HookContext context) throws IOException {
    HiveConf conf = context.getConf();
    Files.write(
        Paths.get(conf.get("test.write.path")),
        Arrays.asList(conf.get("test.write.lines").split(" ", -1)));
  }
}
