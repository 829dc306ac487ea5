package io.joinpilot.it.support;

import io.joinpilot.it.fixture.HiveServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What Hive itself logs from now on. */
public final class ServerLog {
  /** A task on Tez, or the local task on MapReduce, has a whole hash table. */
  private static final Pattern HASH_TABLE_DONE =
      Pattern.compile(
          "Finished loading hash table .* numEntries: (\\d+)|Dump the side-table .* group count: (\\d+)");

  private final Path file;
  private final long start;

  public ServerLog(HiveServer server) {
    file = server.serverLog();
    start = file.toFile().length();
  }

  public List<String> lines() {
    try (InputStream log = Files.newInputStream(file)) {
      log.skipNBytes(start);
      return new String(log.readAllBytes(), StandardCharsets.UTF_8).lines().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The entries of each hash table that was completed. */
  public List<Long> hashTables() {
    return lines().stream()
        .map(HASH_TABLE_DONE::matcher)
        .filter(Matcher::find)
        .map(line -> Long.valueOf(line.group(line.group(1) == null ? 2 : 1)))
        .toList();
  }
}
