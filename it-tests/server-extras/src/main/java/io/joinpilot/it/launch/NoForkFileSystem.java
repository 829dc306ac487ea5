package io.joinpilot.it.launch;

import static java.util.Objects.requireNonNull;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.DelegateToFileSystem;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathFilter;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hive.ql.io.ProxyLocalFileSystem;

/**
 * The local file system. Without its native library Hadoop starts chmod or readlink some 150 times
 * for a small query, which is half of the query's time.
 */
public final class NoForkFileSystem extends ProxyLocalFileSystem {
  private static final Duration SLOW = Duration.ofMillis(1_500);

  public NoForkFileSystem() {
    fs = new Raw();
  }

  @Override
  public FSDataInputStream open(Path file, int bufferSize) throws IOException {
    return super.open(standIn(file), bufferSize);
  }

  @Override
  public FileStatus getFileStatus(Path file) throws IOException {
    return super.getFileStatus(standIn(file));
  }

  /** For a test of a file system that fails or holds up JoinPilot's look-ups, and serves Hive. */
  @Override
  public FileStatus[] listStatus(Path folder, PathFilter filter) throws IOException {
    if (folder.getName().equals("closed_to_joinpilot")
        && Thread.currentThread().getName().equals("joinpilot-files")) {
      throw new IOException("as the test asks");
    }
    if (folder.getName().startsWith("slow_for_joinpilot")
        && Thread.currentThread().getName().equals("joinpilot-files")) {
      LockSupport.parkNanos(SLOW.toNanos());
    }
    return super.listStatus(folder, filter);
  }

  /** Hive's own jar of 40 MB is copied for each job and task, which have it on their class path. */
  private static Path standIn(Path file) {
    return file.toString().matches(".*/hive-exec/[^/]+/hive-exec-[\\d.]+\\.jar")
        ? new Path(
            NoForkFileSystem.class.getProtectionDomain().getCodeSource().getLocation().getPath())
        : file;
  }

  /** The same for FileContext. */
  public static final class ForContext extends DelegateToFileSystem {
    public ForContext(URI uri, Configuration conf) throws IOException, URISyntaxException {
      super(uri, new Raw(), conf, "file", false);
    }

    @Override
    public int getUriDefaultPort() {
      return -1;
    }

    @Override
    public boolean isValidName(String name) {
      return true;
    }
  }

  private static final class Raw extends RawLocalFileSystem {
    @Override
    public void setPermission(Path path, FsPermission permission) throws IOException {
      if (permission.getStickyBit()) {
        super.setPermission(path, permission);
      } else {
        Files.setPosixFilePermissions(
            pathToFile(path).toPath(), PosixFilePermissions.fromString(permission.toString()));
      }
    }

    /** Hadoop's own runs ls for each file that a scan lists, which flatters skipping partitions. */
    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
      FileStatus status = super.getFileStatus(path);
      Map<String, Object> unix;
      try {
        unix = Files.readAttributes(pathToFile(path).toPath(), "unix:mode,owner,group");
      } catch (NoSuchFileException e) {
        throw new FileNotFoundException(e.toString());
      }
      return new FileStatus(
          status.getLen(),
          status.isDirectory(),
          status.getReplication(),
          status.getBlockSize(),
          status.getModificationTime(),
          status.getAccessTime(),
          new FsPermission(((Integer) requireNonNull(unix.get("mode"))).shortValue()),
          String.valueOf(unix.get("owner")),
          String.valueOf(unix.get("group")),
          status.getPath());
    }

    @Override
    public FileStatus getFileLinkStatus(Path path) throws IOException {
      return Files.isSymbolicLink(pathToFile(path).toPath())
          ? super.getFileLinkStatus(path)
          : getFileStatus(path);
    }
  }
}
