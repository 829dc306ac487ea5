package io.joinpilot.it.differential;

import io.joinpilot.it.fixture.HiveSession;
import io.joinpilot.it.fixture.Result;
import io.joinpilot.it.fixture.StatementFailed;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/**
 * A connection that gives up on a statement. Some files send Hive's optimizer into an endless loop.
 */
final class Impatient implements HiveSession {
  private static final int SECONDS = 45;
  private static final int SECONDS_TO_COMPILE = 12;

  private static final ExecutorService WORKERS = Executors.newCachedThreadPool();

  private final HiveSession hive;
  private final String name;
  private boolean steered;
  private boolean hung;

  /** The server is of no further use. */
  static final class Hung extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Hung(String message) {
      super(message);
    }
  }

  Impatient(HiveSession hive, String name) {
    this.hive = hive;
    this.name = name;
  }

  @Override
  public Result run(String sql) {
    if (sql.startsWith("SET hive.semantic.analyzer.hook=")) {
      steered = !sql.endsWith("=");
    }
    try {
      return CompletableFuture.supplyAsync(() -> hive.run(sql), WORKERS)
          .orTimeout(sql.startsWith("EXPLAIN") ? SECONDS_TO_COMPILE : SECONDS, TimeUnit.SECONDS)
          .join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof StatementFailed failed) {
        throw failed;
      }
      hung = true;
      throw new Hung(
          name
              + (steered ? ", steered: " : ", stock: ")
              + e.getCause()
              + " in "
              + sql.replaceAll("\\s+", " "));
    }
  }

  @Override
  public void close() {
    if (!hung) {
      hive.close();
    }
  }
}
