package io.joinpilot.log;

import java.io.IOException;
import java.net.URI;
import java.security.PrivilegedExceptionAction;
import java.time.LocalDate;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * Where a decision log lies, and who writes it. Holds a statement's configuration, and through it a
 * session's class loader, so whatever outlives the statement keeps only the {@link #key}.
 */
public final class LogFolder {
  private final String dir;
  private final Configuration conf;
  private final UserGroupInformation writer;

  public LogFolder(String dirOrUri, Configuration conf, UserGroupInformation writer) {
    this.dir = dirOrUri.trim();
    this.conf = conf;
    this.writer = writer;
  }

  /** The same for equal folders. */
  public String key() {
    return writer.getUserName() + '\n' + dir;
  }

  /** A daemon thread, not yet started, whose work gets a copy that is free of the session. */
  public Thread newThread(String name, Consumer<LogFolder> work) {
    // Hadoop's own threads inherit this loader from ours, and may outlive the session.
    ClassLoader hadoop = FileSystem.class.getClassLoader();
    Configuration copy = new Configuration(conf);
    copy.setClassLoader(hadoop);
    LogFolder detached = new LogFolder(dir, copy, writer);
    Thread thread = new Thread(() -> work.accept(detached), name);
    thread.setContextClassLoader(hadoop);
    thread.setDaemon(true);
    return thread;
  }

  public <T> T asWriter(PrivilegedExceptionAction<T> action)
      throws IOException, InterruptedException {
    // A server's Kerberos ticket may have expired since it last wrote.
    writer.checkTGTAndReloginFromKeytab();
    return writer.doAs(action);
  }

  /** Call within {@link #asWriter}, and close the result. */
  public LogStore open() throws IOException {
    return "file".equalsIgnoreCase(root().toUri().getScheme())
        ? new LocalStore(this)
        : new HadoopStore(this);
  }

  /** Call within {@link #asWriter}, and close the result. */
  FileSystem connect() throws IOException {
    URI uri = root().toUri();
    Configuration own = new Configuration(conf);
    // Cached file systems, those of newInstance too, get closed when a session or the JVM ends.
    own.setBoolean("fs." + uri.getScheme() + ".impl.disable.cache", true);
    own.set("fs.permissions.umask-mode", "000");
    // Or HDFS fails each append while it has fewer live data nodes than replicas.
    own.setBoolean("dfs.client.block.write.replace-datanode-on-failure.best-effort", true);
    return FileSystem.get(uri, own);
  }

  public Path day(LocalDate day) {
    return new Path(root(), "day=" + day);
  }

  Path root() {
    return Locations.of(dir);
  }

  @Override
  public String toString() {
    return dir;
  }
}
