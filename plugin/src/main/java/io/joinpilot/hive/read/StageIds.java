package io.joinpilot.hive.read;

import org.apache.hadoop.hive.ql.exec.TaskFactory;

/** The counter from which Hive numbers the stages that this thread makes. */
public final class StageIds {
  private StageIds() {}

  public static int take() {
    return TaskFactory.getAndIncrementId();
  }

  public static void continueFrom(int next) {
    TaskFactory.resetId();
    for (int id = 0; id < next; id++) {
      take();
    }
  }

  public static String name(int id) {
    return "Stage-" + id;
  }
}
