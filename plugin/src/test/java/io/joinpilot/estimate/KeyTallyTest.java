package io.joinpilot.estimate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class KeyTallyTest {
  @Test
  void findsEachHotKeyAndNoOtherInRowsOfAnyOrder() {
    Random random = new Random(11);
    for (int round = 0; round < 50; round++) {
      double hot = 0.1 + 0.7 * random.nextDouble();
      List<Long> rows = new ArrayList<>();
      for (int row = 0; row < 100_000; row++) {
        rows.add(random.nextDouble() < hot ? 0 : 1L + random.nextInt(300));
      }
      if (round % 2 == 0) {
        rows.sort(Comparator.reverseOrder());
      }
      KeyTally tally = new KeyTally();
      for (int run = 0; run < 64; run++) {
        int first = rows.size() * run / 64;
        tally.add(rows.subList(first, first + 256), List.of(), 1);
      }
      KeyShares shares = tally.shares();
      assertThat(shares.of(0)).isCloseTo(hot, within(0.03)).isEqualTo(shares.skew());
      assertThat(shares.frequent)
          .allSatisfy((key, share) -> assertThat(key == 0 || share < 0.01).isTrue());
    }
  }
}
