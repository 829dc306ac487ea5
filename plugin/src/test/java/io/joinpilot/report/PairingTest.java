package io.joinpilot.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.log.LogRecord;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class PairingTest {
  @Property(tries = 100, seed = "1")
  void everyPlanComesOutOnceAndEveryRunIsItsOwnOrCounted(
      @ForAll long seed, @ForAll @IntRange(max = 50_000) int capacity) {
    Random random = new Random(seed);
    List<Deque<LogRecord>> waiting = new ArrayList<>();
    for (int i = 0; i < 30; i++) {
      Logged statement = new Logged("q" + i / 2);
      statement.plan.attempt = 1 + i % 2;
      statement.run.millis = i;
      waiting.add(new ArrayDeque<>(statement.records()));
    }
    List<LoggedStatement> out = new ArrayList<>();
    Pairing pairing = new Pairing(capacity, out::add);

    while (!waiting.isEmpty()) {
      pairing.add(waiting.get(random.nextInt(waiting.size())).pop(), 50);
      waiting.removeIf(Deque::isEmpty);
      if (random.nextInt(10) == 0) {
        pairing.endOfFile();
      }
    }
    pairing.endOfLog();

    assertThat(out).extracting(LoggedStatement::plan).hasSize(30).doesNotHaveDuplicates();
    List<LoggedStatement> paired = out.stream().filter(s -> s.run().isPresent()).toList();
    assertThat(paired.size() + pairing.unpaired()).isEqualTo(30);
    assertThat(paired)
        .allMatch(s -> s.plan().queryId.equals("q" + s.millis() / 2))
        .allMatch(s -> s.plan().attempt == 1 + s.millis() % 2);
    if (capacity >= 2 * 30 * 700) {
      assertThat(pairing.unpaired()).isZero();
    }
  }

  @Test
  void runAfterMidnightFindsItsPlanThoughAnotherServersDayLiesBetween() {
    List<LoggedStatement> out = new ArrayList<>();
    Pairing pairing = new Pairing(10_000, out::add);
    List<LogRecord> late = new Logged("late").at(86_399).records();

    pairing.add(late.get(0), 50);
    pairing.endOfFile();
    for (int i = 0; i < 100; i++) {
      pairing.add(new Logged("other" + i).at(i).plan, 50);
    }
    assertThat(out).as("plans let go to bound memory").hasSizeGreaterThan(80);
    pairing.endOfFile();
    pairing.add(late.get(1), 50);

    assertThat(out.get(out.size() - 1).run()).get().isSameAs(late.get(1));
  }
}
