package io.joinpilot.log;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.LocalDate;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.AccessControlException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A folder on HDFS or in an object store. */
final class HadoopStore implements LogStore {
  private static final Logger LOG = LoggerFactory.getLogger(HadoopStore.class);
  private static final int BUFFER_BYTES = 64 * 1024;

  private final LogFolder folder;
  private final FileSystem fs;

  HadoopStore(LogFolder folder) throws IOException {
    this.folder = folder;
    this.fs = folder.connect();
  }

  @Override
  public OutputStream create(LocalDate day, String name) throws IOException {
    if (!fs.exists(folder.day(day))) {
      makeFolder(folder.day(day));
    }
    Path file = new Path(folder.day(day), name);
    return fs.create(
        file,
        new FsPermission(FILE_MODE),
        /* overwrite= */ false,
        BUFFER_BYTES,
        fs.getDefaultReplication(file),
        fs.getDefaultBlockSize(file),
        /* progress= */ null);
  }

  @Override
  public OutputStream append(LocalDate day, String name) throws IOException {
    return fs.append(new Path(folder.day(day), name), BUFFER_BYTES);
  }

  /** Each write costs calls to the name node or, where there is no append, a file. */
  @Override
  public Duration pause() {
    return Duration.ofSeconds(1);
  }

  @Override
  public void close() throws IOException {
    fs.close();
  }

  private void makeFolder(Path day) throws IOException {
    if (!fs.exists(folder.root())) {
      fs.mkdirs(folder.root(), new FsPermission(NEW_FOLDER_MODE));
    }
    FsPermission mode = fs.getFileStatus(folder.root()).getPermission();
    fs.mkdirs(day, mode);
    // mkdirs drops the sticky bit, which keeps writers from deleting each other's files.
    if (mode.getStickyBit()) {
      try {
        fs.setPermission(day, mode);
      } catch (AccessControlException e) {
        LOG.debug("JoinPilot: another user was quicker to make {}", day, e);
      }
    }
  }
}
