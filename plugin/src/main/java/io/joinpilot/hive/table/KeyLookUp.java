package io.joinpilot.hive.table;

import static java.util.stream.Collectors.toList;

import io.joinpilot.cache.Recent;
import io.joinpilot.estimate.KeyShares;
import io.joinpilot.hive.compat.Expressions;
import io.joinpilot.lookup.Deadline;
import io.joinpilot.lookup.Workers;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;

/**
 * The frequent keys of one scan. A first sample ends within the statement's limit of time. If that
 * settles nothing, a whole one follows in the background.
 */
public final class KeyLookUp {
  private static final Duration WHOLE_SAMPLE = Duration.ofSeconds(3);
  private static final Recent<List<Object>, KeyShares> LAST =
      new Recent<>(500, TimeUnit.DAYS.toNanos(1));

  private final TableFiles files;
  private final KeySample sample;
  private final CompletableFuture<KeyShares> result = new CompletableFuture<>();
  private boolean begun;

  private KeyLookUp(TableFiles files, KeySample sample) {
    this.files = files;
    this.sample = sample;
  }

  /** Empty if the keys cannot be computed in the server. Reads nothing yet. */
  static Optional<KeyLookUp> of(
      TableFiles files,
      List<ExprNodeDesc> keys,
      boolean[] nullSafe,
      List<ExprNodeDesc> conditions) {
    boolean filtered = ServerSafe.over(files.table, conditions);
    // Unfiltered, it counts rows that a row filter may hide, which a key with a literal could
    // probe.
    boolean probes =
        Expressions.parts(keys).stream().anyMatch(ExprNodeConstantDesc.class::isInstance);
    return !ServerSafe.over(files.table, keys) || (probes && !filtered)
        ? Optional.empty()
        : Optional.of(
            new KeyLookUp(
                files,
                new KeySample(
                    files.table,
                    keys,
                    nullSafe,
                    filtered ? conditions : Collections.emptyList(),
                    files.lookUps.conf)));
  }

  /** What this or an earlier statement has found, with no look at a file. */
  public KeyShares atHand() {
    return result.getNow(LAST.get(question()).orElse(KeyShares.UNKNOWN));
  }

  /** Waits within the statement's limit. */
  public KeyShares shares() {
    if (!begun) {
      begun = true;
      // The last rows that it reads, and adding up, must fit in too.
      Deadline first = new Deadline(files.lookUps.timeLimit.left().multipliedBy(4).dividedBy(5));
      if (!Workers.tryStart(files.lookUps.user, () -> find(first))) {
        result.complete(KeyShares.UNKNOWN);
      }
    }
    return files
        .lookUps
        .await(files.table, result)
        .orElseGet(() -> atHand().sampled ? atHand() : KeyShares.AWAITED);
  }

  private void find(Deadline first) {
    KeyShares found = KeyShares.UNKNOWN;
    try {
      List<DataFile> readable =
          files.checked().listed.stream()
              .filter(file -> RowRuns.canRead(file, files.table))
              .collect(toList());
      if (!first.hasPassed() && first.nanosLeft() < WHOLE_SAMPLE.toNanos()) {
        found = sample.take(readable, Duration.ofNanos(first.nanosLeft()), false);
      }
      found = found.sampled ? found : sample.take(readable, WHOLE_SAMPLE, true);
      LAST.put(question(), found);
    } catch (Exception | LinkageError failure) {
      LookUps.warn(files.table, failure);
    } finally {
      result.complete(found);
    }
  }

  private List<Object> question() {
    return Arrays.asList(files.version(), sample.question);
  }
}
