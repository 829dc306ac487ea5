package io.joinpilot.hive.mr;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.ConditionalTask;
import org.apache.hadoop.hive.ql.exec.Task;

/** A statement's folders for hash tables. They are in its session's, which Hive removes at last. */
public final class Scratch {
  private final List<WeakReference<Task<?>>> lastTasks = new ArrayList<>();
  private final List<Path> folders;

  Scratch(List<Task<?>> tasks, List<Path> folders) {
    this.folders = folders;
    for (Task<?> task : tasks) {
      if (task.getNumChild() == 0 && !(task instanceof ConditionalTask)) {
        lastTasks.add(new WeakReference<>(task));
      }
    }
  }

  /** Whether the statement has run to its end, or Hive has let go of its plan. */
  public boolean isSpent() {
    return lastTasks.stream().map(WeakReference::get).allMatch(task -> task == null || task.done());
  }

  public void delete(Configuration conf) throws IOException {
    for (Path folder : folders) {
      folder.getFileSystem(conf).delete(folder, true);
    }
  }
}
