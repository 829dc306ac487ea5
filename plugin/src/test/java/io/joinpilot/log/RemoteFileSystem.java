package io.joinpilot.log;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.Progressable;

/** {@code remote://NAME/path}: local files behind a server whose faults a test controls. */
public final class RemoteFileSystem extends RawLocalFileSystem {
  private static final Map<String, Server> SERVERS = new ConcurrentHashMap<>();

  private URI uri;
  private Server server;
  private volatile boolean closed;

  /** One authority's state. */
  public static final class Server {
    public volatile CompletableFuture<Void> answering = CompletableFuture.completedFuture(null);
    final Set<String> users = ConcurrentHashMap.newKeySet();
    public volatile long freeBytes = Long.MAX_VALUE;

    /** Runs before each write to a file that is open. */
    public volatile Runnable beforeWrite = () -> {};

    volatile boolean appends = true;
    volatile boolean isErasureCoded;
    private final String name = "server" + SERVERS.size();

    public Server() {
      SERVERS.put(name, this);
    }

    public String uri(java.nio.file.Path dir) {
      return "remote://" + name + dir;
    }
  }

  @Override
  public void initialize(URI name, Configuration conf) throws IOException {
    uri = URI.create("remote://" + name.getAuthority());
    server = SERVERS.get(name.getAuthority());
    server.users.add(UserGroupInformation.getCurrentUser().getUserName());
    server.answering.join();
    super.initialize(name, conf);
  }

  @Override
  public URI getUri() {
    // The constructor asks too.
    return uri == null ? super.getUri() : uri;
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    File file = pathToFile(path);
    if (!file.exists()) {
      throw new FileNotFoundException(path.toString());
    }
    int mode = (Integer) Files.getAttribute(file.toPath(), "unix:mode");
    FsPermission permission = new FsPermission((short) mode);
    return new FileStatus(
        file.length(), file.isDirectory(), 1, 1, file.lastModified(), 0, permission, "", "", path);
  }

  @Override
  public void setPermission(Path path, FsPermission permission) throws IOException {
    Files.setAttribute(pathToFile(path).toPath(), "unix:mode", (int) permission.toShort());
  }

  @Override
  public FSDataOutputStream create(
      Path path,
      FsPermission permission,
      boolean overwrite,
      int buffer,
      short replication,
      long block,
      Progressable progress)
      throws IOException {
    if (overwrite) {
      Files.deleteIfExists(pathToFile(path).toPath());
    }
    Files.createFile(pathToFile(path).toPath());
    setPermission(path, permission.applyUMask(FsPermission.getUMask(getConf())));
    return writeTo(path);
  }

  @Override
  public FSDataOutputStream append(Path path, int buffer, Progressable progress)
      throws IOException {
    if (!server.appends) {
      throw new UnsupportedOperationException("Append is not supported");
    }
    if (server.isErasureCoded) {
      throw new RemoteException(UnsupportedOperationException.class.getName(), "no new block");
    }
    return writeTo(getFileStatus(path).getPath());
  }

  @Override
  public void close() throws IOException {
    closed = true;
    super.close();
  }

  private FSDataOutputStream writeTo(Path path) throws IOException {
    if (closed) {
      throw new IOException("Filesystem closed");
    }
    OutputStream disk =
        new FilterOutputStream(new FileOutputStream(pathToFile(path), true)) {
          @Override
          public void write(byte[] bytes, int from, int length) throws IOException {
            server.beforeWrite.run();
            int fitting = (int) Math.min(length, server.freeBytes);
            server.freeBytes -= fitting;
            out.write(bytes, from, fitting);
            if (fitting < length) {
              throw new IOException("No space left\non device");
            }
          }
        };
    return new FSDataOutputStream(disk, null);
  }
}
