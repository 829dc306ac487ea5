package io.joinpilot.rewrite.index;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SpanTreeTest {
  private static final double[] ODD = {
    Double.NaN, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, -0.0, 0.0
  };

  private static double any(Random random) {
    return random.nextInt(8) == 0 ? ODD[random.nextInt(ODD.length)] : random.nextInt(40) - 20;
  }

  @Test
  void findsWhatALoopOverAllSpansFinds() {
    Random random = new Random(21);
    int found = 0;
    for (int round = 0; round < 2_000; round++) {
      int count = random.nextInt(70);
      double[] starts = DoubleStream.generate(() -> any(random)).limit(count).toArray();
      double[] ends = DoubleStream.generate(() -> any(random)).limit(count).toArray();
      double latest = any(random);
      double earliest = any(random);
      List<Integer> ids = new ArrayList<>();

      new SpanTree(starts, ends).find(latest, earliest, ids::add);

      assertThat(ids)
          .containsExactlyInAnyOrderElementsOf(
              IntStream.range(0, count)
                  .filter(id -> starts[id] <= latest && ends[id] >= earliest)
                  .boxed()
                  .toList());
      found += ids.size();
    }
    assertThat(found).isGreaterThan(10_000);
  }
}
