package io.joinpilot.rules;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Follows the edits of one rule file, and keeps its last good rules. Thread-safe. */
public final class RuleFile {
  private static final long LOOK_EVERY_NANOS = TimeUnit.SECONDS.toNanos(2);

  private final LongSupplier nanoClock;
  private final ReentrantLock looking = new ReentrantLock();
  private volatile @Nullable Loaded loaded;
  private volatile long lookedAt;

  // The rest belongs to the thread that holds the lock.
  private @Nullable String version;
  private boolean readTwice;
  private byte[] content = new byte[0];
  private @Nullable Loaded ofContent;
  private volatile @Nullable RuleSet lastGood;

  public RuleFile() {
    this(System::nanoTime);
  }

  RuleFile(LongSupplier nanoClock) {
    this.nanoClock = nanoClock;
  }

  /** The rules in force now. Every call must name the same file. */
  public Loaded current(RuleSource source) {
    Loaded last = loaded;
    if (last == null) {
      // With nothing to fall back on, not waiting would let a statement escape the rules.
      looking.lock();
    } else if (!isDue() || !looking.tryLock()) {
      return last;
    }
    try {
      Loaded latest = loaded;
      if (latest == null || isDue()) {
        latest = look(source);
        lookedAt = nanoClock.getAsLong();
        loaded = latest;
      }
      return latest;
    } finally {
      looking.unlock();
    }
  }

  /** Empty if the file is due for a look. */
  public Optional<Loaded> recent() {
    return Optional.ofNullable(loaded).filter(unused -> !isDue());
  }

  public boolean hasBeenRead() {
    return loaded != null;
  }

  /** For a statement that cannot wait for the look to end. */
  public Loaded meanwhile(String name) {
    Loaded last = loaded;
    return last != null
        ? last
        : new Loaded(
            RuleSet.EMPTY,
            name
                + " was not read within joinpilot.lookup.timeout. No rules from this file apply until it is.");
  }

  /** For a statement whose look could not be made. */
  public Loaded failed(String name, Exception cause) {
    return despite(RuleFileException.unreadable(name, cause));
  }

  private boolean isDue() {
    return nanoClock.getAsLong() - lookedAt >= LOOK_EVERY_NANOS;
  }

  /**
   * An edit within one tick of the file system's clock can leave the version as it was. So each
   * version is read a second time at the next look, when that tick is over.
   */
  private Loaded look(RuleSource source) {
    try {
      String seen = source.version();
      if (ofContent != null && readTwice && seen.equals(version)) {
        return ofContent;
      }
      byte[] bytes;
      try (InputStream in = source.open()) {
        bytes = RuleParser.read(in);
      }
      if (ofContent == null || !Arrays.equals(bytes, content)) {
        ofContent = parse(source.name(), bytes);
        content = bytes;
      }
      readTwice = seen.equals(version);
      version = seen;
      return ofContent;
    } catch (IOException | RuntimeException e) {
      // File systems also report a bad URI or an unknown host by unchecked exceptions.
      version = null;
      return despite(RuleFileException.unreadable(source.name(), e));
    }
  }

  private Loaded parse(String name, byte[] bytes) {
    try {
      lastGood = RuleParser.parse(name, bytes);
      return new Loaded(lastGood, null);
    } catch (RuleFileException e) {
      return despite(e);
    }
  }

  private Loaded despite(RuleFileException fault) {
    return lastGood == null
        ? new Loaded(RuleSet.EMPTY, fault.getMessage() + ". No rules from this file apply.")
        : new Loaded(lastGood, fault.getMessage() + ". The last good rules stay in force.");
  }
}
