package io.joinpilot.rewrite.index;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EqualRowsTest {
  @Test
  void findsWhatASearchOfAllRowsFinds() {
    Random random = new Random(1);
    for (int round = 0; round < 300; round++) {
      double[] pool = random.longs(1 + random.nextInt(60)).asDoubleStream().toArray();
      pool[0] = round % 2 == 0 ? Double.NaN : Double.NEGATIVE_INFINITY;
      double[] hashes =
          random.ints(random.nextInt(70), 0, pool.length).mapToDouble(at -> pool[at]).toArray();
      EqualRows rows = new EqualRows(hashes);
      for (int at = 1; at < pool.length; at++) {
        double sought = pool[at];
        List<Integer> found = new ArrayList<>();
        rows.find(sought, found::add);

        assertThat(found)
            .containsExactlyInAnyOrderElementsOf(
                IntStream.range(0, hashes.length)
                    .filter(row -> hashes[row] == sought || Double.isInfinite(hashes[row]))
                    .boxed()
                    .toList());
      }
    }
  }
}
