package io.joinpilot.log;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.security.AccessControlException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A folder on HDFS or in an object store. */
final class HadoopStore implements LogStore {
  private static final Logger LOG = LoggerFactory.getLogger(HadoopStore.class);
  private static final int BUFFER_BYTES = 64 * 1024;

  private final LogFolder folder;
  private final FileSystem fs;
  private boolean appends = true;

  HadoopStore(LogFolder folder) throws IOException {
    this.folder = folder;
    this.fs = folder.connect();
  }

  @Override
  public OutputStream create(LocalDate day, String name) throws IOException {
    return create(new Path(folder.day(day), name));
  }

  private OutputStream create(Path file) throws IOException {
    if (!fs.exists(file.getParent())) {
      makeFolder(file.getParent());
    }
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
    try {
      return fs.append(new Path(folder.day(day), name), BUFFER_BYTES);
    } catch (UnsupportedOperationException e) {
      appends = false;
      throw e;
    } catch (RemoteException e) {
      // The name node's answer for an erasure-coded file.
      appends &= !UnsupportedOperationException.class.getName().equals(e.getClassName());
      throw e;
    }
  }

  @Override
  public Optional<List<String>> read(String path) throws IOException {
    try {
      return Optional.of(SideFiles.lines(fs.open(new Path(folder.root(), path))));
    } catch (FileNotFoundException e) {
      return Optional.empty();
    }
  }

  @Override
  public void add(String path, List<String> lines) throws IOException {
    Path file = new Path(folder.root(), path);
    Path draft = new Path(file.getParent(), SideFiles.draftName());
    boolean renamed = false;
    try {
      try (OutputStream out = create(draft)) {
        out.write(
            lines.stream()
                .map(line -> line + "\n")
                .collect(joining())
                .getBytes(StandardCharsets.UTF_8));
      }
      renamed = fs.rename(draft, file);
    } finally {
      if (!renamed) {
        fs.delete(draft, false);
      }
    }
    if (!renamed) {
      throw new IOException("cannot give " + file + " its name");
    }
  }

  @Override
  public List<String> list(String name) throws IOException {
    try {
      return Arrays.stream(fs.listStatus(new Path(folder.root(), name)))
          .map(file -> file.getPath().getName())
          .collect(toList());
    } catch (FileNotFoundException e) {
      return Collections.emptyList();
    }
  }

  @Override
  public void delete(String name) throws IOException {
    fs.delete(new Path(folder.root(), name), true);
  }

  /** Each write costs calls to the name node or, where there is no append, a file. */
  @Override
  public Duration pause() {
    return appends ? Duration.ofSeconds(1) : Duration.ofMinutes(1);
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
