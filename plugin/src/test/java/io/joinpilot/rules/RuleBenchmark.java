package io.joinpilot.rules;

import static io.joinpilot.rules.Fixtures.ANN;
import static io.joinpilot.rules.Fixtures.inner;
import static io.joinpilot.rules.Fixtures.input;
import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.join.JoinFacts;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Times loading, checking and matching as files grow. Surefire runs it only when it is named. */
class RuleBenchmark {
  @ParameterizedTest
  @ValueSource(strings = {"table: dw.t_#_x", "table: 'dw.*_#_*', memory: < 1GB", "rows: # .. #"})
  void costOfManyRules(String when) throws Exception {
    JoinFacts join = inner(input("dw.t_7_x").withRows(7), input("dw.facts"));
    for (int count : new int[] {1000, 10_000}) {
      String text =
          Fixtures.file(
              IntStream.range(0, count)
                  .mapToObj(i -> "keep " + when.replace("#", "" + i))
                  .toArray(String[]::new));
      RuleSet rules = Fixtures.parse(text);
      assertThat(rules.match(ANN, join)).hasSize(1);
      System.out.printf(
          "%-34s %6d rules: load %4.0f ms, check %5.0f ms, match %7.1f us%n",
          when,
          count,
          nanos(() -> Fixtures.parse(text)) / 1e6,
          nanos(() -> DeadRules.in(rules)) / 1e6,
          nanos(() -> rules.match(ANN, join)) / 1e3);
    }
  }

  /** The mean time of a call in the second of two rounds of half a second. */
  private static double nanos(Callable<?> work) throws Exception {
    double mean = 0;
    for (int round = 0; round < 2; round++) {
      long start = System.nanoTime();
      int calls = 0;
      while (System.nanoTime() - start < 500_000_000) {
        work.call();
        calls++;
      }
      mean = (double) (System.nanoTime() - start) / calls;
    }
    return mean;
  }
}
