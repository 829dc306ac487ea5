package io.joinpilot.lookup;

import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** The moment at which work in the background gives up. */
public final class Deadline {
  private final long nanoTime;

  public Deadline(Duration fromNow) {
    nanoTime = System.nanoTime() + fromNow.toNanos();
  }

  public long nanosLeft() {
    return nanoTime - System.nanoTime();
  }

  public boolean hasPassed() {
    return nanosLeft() <= 0;
  }

  public void check() throws InterruptedIOException {
    if (hasPassed()) {
      throw new InterruptedIOException("the look-up ran out of time");
    }
  }

  /** Runs the work while it holds this many permits. */
  public <T> T holding(Semaphore allowance, int permits, Callable<T> work) throws Exception {
    if (!allowance.tryAcquire(permits, nanosLeft(), TimeUnit.NANOSECONDS)) {
      throw new InterruptedIOException("other look-ups left no room for this one");
    }
    try {
      return work.call();
    } finally {
      allowance.release(permits);
    }
  }
}
