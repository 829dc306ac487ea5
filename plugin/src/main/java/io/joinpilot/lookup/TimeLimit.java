package io.joinpilot.lookup;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The time that one statement has left for waiting. Work that takes longer goes on by itself. */
public final class TimeLimit {
  private volatile long nanosLeft;
  private volatile boolean ranOut;

  public TimeLimit(Duration limit) {
    nanosLeft = limit.toNanos();
  }

  /** For the next phase of the statement. */
  public void renew(Duration limit) {
    nanosLeft = limit.toNanos();
    ranOut = false;
  }

  public Duration left() {
    return Duration.ofNanos(Math.max(0, nanosLeft));
  }

  /** Whether a wait of this phase ended without its result. */
  public boolean ranOut() {
    return ranOut;
  }

  /** Empty if it is not ready in time. One that is ready is given even when no time is left. */
  public <T> Optional<T> await(Future<T> result) throws IOException {
    long start = System.nanoTime();
    long allowed = nanosLeft;
    try {
      return Optional.of(result.get(allowed, TimeUnit.NANOSECONDS));
    } catch (TimeoutException e) {
      ranOut = true;
      return Optional.empty();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException
          ? (IOException) e.getCause()
          : new IOException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    } finally {
      nanosLeft = allowed - (System.nanoTime() - start);
    }
  }
}
