package io.joinpilot.config;

import io.joinpilot.cache.Recent;
import io.joinpilot.hive.table.TimeLimit;
import io.joinpilot.log.Locations;
import io.joinpilot.rules.Loaded;
import io.joinpilot.rules.RuleFile;
import io.joinpilot.rules.RuleSource;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.security.UserGroupInformation;

/** A rule file on any Hadoop file system, and the user who reads it. */
public final class RuleLocation implements RuleSource {
  private static final long READ_SECONDS = 5;

  /** Enough for the parser to see that a file is over its limit. */
  private static final int MOST_BYTES = 2 << 20;

  /** Apart from the others, so that connections cannot push its last good rules out. */
  private static final RuleFile OF_SERVER = new RuleFile();

  private static final Recent<List<String>, RuleFile> OF_CONNECTIONS =
      new Recent<>(64, Long.MAX_VALUE);

  public final boolean isServers;
  private final String location;
  private final Configuration conf;
  private final UserGroupInformation reader;

  RuleLocation(
      String location, Configuration conf, UserGroupInformation reader, boolean isServers) {
    this.location = location;
    this.conf = conf;
    this.reader = reader;
    this.isServers = isServers;
  }

  public Loaded load() {
    if (isServers) {
      return OF_SERVER.current(this);
    }
    List<String> key = Arrays.asList(reader.getUserName(), location);
    RuleFile file = OF_CONNECTIONS.get(key).orElseGet(RuleFile::new);
    OF_CONNECTIONS.put(key, file);
    return file.current(this);
  }

  @Override
  public String name() {
    return location;
  }

  @Override
  public String version() throws IOException {
    FileStatus file = new TimeLimit(READ_SECONDS).run(reader, () -> files().getFileStatus(path()));
    return file.getModificationTime() + ":" + file.getLen();
  }

  @Override
  public InputStream open() throws IOException {
    return new TimeLimit(READ_SECONDS)
        .run(
            reader,
            () -> {
              byte[] bytes =
                  new byte[(int) Math.min(MOST_BYTES, files().getFileStatus(path()).getLen())];
              try (InputStream in = files().open(path())) {
                IOUtils.readFully(in, bytes, 0, bytes.length);
              }
              return new ByteArrayInputStream(bytes);
            });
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
