package io.joinpilot.hive.table;

import io.joinpilot.lookup.Deadline;
import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BufferedFSInputStream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/**
 * A path through which any of Hive's readers can read one file only so far, and only so long. They
 * ask a path for its file system, and so get the one that counts.
 */
@SuppressWarnings("serial")
final class MeteredFile extends Path {
  private final transient FileSystem real;
  private final transient FileStatus status;
  private final transient Deadline deadline;
  private long bytesLeft;

  MeteredFile(FileSystem real, FileStatus status, long mostBytes, Deadline deadline) {
    super(status.getPath().toUri());
    this.real = real;
    this.status = status;
    this.bytesLeft = mostBytes;
    this.deadline = deadline;
  }

  FSDataInputStream open() throws IOException {
    deadline.check();
    return new FSDataInputStream(
        new BufferedFSInputStream(new Meter(real.open(status.getPath())), 4096));
  }

  long length() {
    return status.getLen();
  }

  @Override
  public FileSystem getFileSystem(Configuration conf) {
    FileSystem files = new OneFile();
    files.setConf(conf);
    return files;
  }

  private final class Meter extends FSInputStream {
    private final FSDataInputStream in;

    Meter(FSDataInputStream in) {
      this.in = in;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      deadline.check();
      if (length > bytesLeft) {
        throw new IOException("the look-up has read all that it may of this file");
      }
      int read = in.read(buffer, offset, length);
      bytesLeft -= Math.max(0, read);
      return read;
    }

    @Override
    public void seek(long position) throws IOException {
      in.seek(position);
    }

    @Override
    public long getPos() throws IOException {
      return in.getPos();
    }

    @Override
    public boolean seekToNewSource(long position) {
      return false;
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }

  /**
   * Readers only open and describe. A FilterFileSystem would pass some ways to open straight on.
   */
  private final class OneFile extends RawLocalFileSystem {
    @Override
    public FSDataInputStream open(Path path, int bufferSize) throws IOException {
      return MeteredFile.this.open();
    }

    @Override
    public FileStatus getFileStatus(Path path) {
      return new FileStatus(
          status.getLen(),
          false,
          1,
          status.getBlockSize(),
          status.getModificationTime(),
          MeteredFile.this);
    }

    @Override
    public Path makeQualified(Path path) {
      return MeteredFile.this;
    }

    @Override
    public URI getUri() {
      return real.getUri();
    }

    @Override
    public String getScheme() {
      return real.getUri().getScheme();
    }

    /** It was never in Hadoop's cache. */
    @Override
    public void close() {}
  }
}
