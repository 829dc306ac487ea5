package io.joinpilot.config;

import io.joinpilot.cache.Recent;
import io.joinpilot.log.Locations;
import io.joinpilot.lookup.TimeLimit;
import io.joinpilot.lookup.Workers;
import io.joinpilot.rules.Loaded;
import io.joinpilot.rules.RuleFile;
import io.joinpilot.rules.RuleSource;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.security.UserGroupInformation;

/** A rule file on any Hadoop file system, and the user who reads it. */
public final class RuleLocation implements RuleSource {

  /** Enough for the parser to see that a file is over its limit. */
  private static final int MOST_BYTES = 2 << 20;

  private static final Duration MOST_PARSING = Duration.ofSeconds(10);

  /** Apart from the others, so that connections cannot push its last good rules out. */
  private static final Followed OF_SERVER = new Followed();

  private static final Recent<List<String>, Followed> OF_CONNECTIONS =
      new Recent<>(64, Long.MAX_VALUE);

  public final boolean isServers;
  private final String location;
  private final Configuration conf;
  private final UserGroupInformation reader;
  private final CompletableFuture<Boolean> fetched = new CompletableFuture<>();

  RuleLocation(
      String location, Configuration conf, UserGroupInformation reader, boolean isServers) {
    this.location = location;
    this.conf = conf;
    this.reader = reader;
    this.isServers = isServers;
  }

  public Loaded load(TimeLimit limit) {
    if (isServers) {
      return OF_SERVER.load(this, limit);
    }
    List<String> key = Arrays.asList(reader.getUserName(), location);
    Followed file = OF_CONNECTIONS.get(key).orElseGet(Followed::new);
    OF_CONNECTIONS.put(key, file);
    return file.load(this, limit);
  }

  @Override
  public String name() {
    return location;
  }

  @Override
  public String version() throws IOException {
    FileStatus file = files().getFileStatus(path());
    return file.getModificationTime() + ":" + file.getLen();
  }

  @Override
  public InputStream open() throws IOException {
    byte[] bytes = new byte[(int) Math.min(MOST_BYTES, files().getFileStatus(path()).getLen())];
    try (InputStream in = files().open(path())) {
      IOUtils.readFully(in, bytes, 0, bytes.length);
    }
    fetched.complete(true);
    return new ByteArrayInputStream(bytes);
  }

  /** A file, and the one look at it that may be under way. */
  private static final class Followed {
    private final RuleFile file = new RuleFile();
    private Future<Loaded> look = CompletableFuture.completedFuture(null);

    Loaded load(RuleLocation source, TimeLimit limit) {
      Optional<Loaded> recent = file.recent();
      if (recent.isPresent()) {
        return recent.get();
      }
      Future<Loaded> current;
      boolean isOurs;
      synchronized (this) {
        isOurs = look.isDone();
        look = isOurs ? Workers.start(source.reader, () -> lookAt(source)) : look;
        current = look;
      }
      try {
        // Parsing is no wait on a file system. Another statement's look is waited for only if
        // there are no earlier rules to go by.
        if (isOurs && !current.isDone() && limit.await(source.fetched).isPresent()) {
          return new TimeLimit(MOST_PARSING)
              .await(current)
              .orElseGet(() -> file.meanwhile(source.location));
        }
        TimeLimit wait = file.hasBeenRead() ? new TimeLimit(Duration.ZERO) : limit;
        return wait.await(current).orElseGet(() -> file.meanwhile(source.location));
      } catch (IOException e) {
        return file.failed(source.location, e);
      }
    }

    private Loaded lookAt(RuleLocation source) {
      try {
        return file.current(source);
      } finally {
        source.fetched.complete(true);
      }
    }
  }

  private Path path() {
    return Locations.of(location);
  }

  /** A file fetched with hadoop fs -get has a checksum beside it, which any edit would break. */
  private FileSystem files() throws IOException {
    FileSystem files = path().getFileSystem(conf);
    return files instanceof LocalFileSystem ? ((LocalFileSystem) files).getRaw() : files;
  }
}
