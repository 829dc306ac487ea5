package io.joinpilot.rewrite.spread;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.hive.keys.KeyDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SalterTest {
  private static final ObjectInspector LONG =
      PrimitiveObjectInspectorFactory.javaLongObjectInspector;
  private static final int SALTS = 16;

  /** A row is its key and a value. Returns each as its key, salt and value. */
  private static List<List<Long>> salted(List<Long[]> rows, Salter salter, int columnsSeen) {
    List<List<Long>> salted = new ArrayList<>();
    Salter.Attempt attempt =
        salter.newAttempt(Arrays.copyOf(new ObjectInspector[] {LONG, LONG}, columnsSeen));
    for (Long[] row : rows) {
      int salt = attempt.salt(row);
      (salt == -SALTS ? LongStream.range(0, SALTS) : LongStream.of(salt))
          .forEach(each -> salted.add(Arrays.asList(row[0], each, row[1])));
    }
    return salted;
  }

  @ParameterizedTest
  @EnumSource(SaltMode.class)
  void eachPairOfRowsWithOneKeyMeetsExactlyOnce(SaltMode mode) {
    Random random = new Random(7);
    for (int round = 0; round < 40; round++) {
      boolean[] nullSafe = {random.nextBoolean()};
      Spread spread =
          new Spread(
              Map.of(0, Set.of(digest(1L), digest(null)), 1, Set.of(digest(2L))), SALTS, 3, 0);
      List<List<Long[]>> inputs = List.of(rows(random), rows(random));
      int seen = mode == SaltMode.BY_VALUES ? 2 : 1;
      List<List<Long>> left = salted(inputs.get(0), new Salter(spread, 0, nullSafe, mode), seen);
      List<List<Long>> right = salted(inputs.get(1), new Salter(spread, 1, nullSafe, mode), seen);

      List<String> expected = new ArrayList<>();
      inputs
          .get(0)
          .forEach(
              a ->
                  inputs.get(1).stream()
                      .filter(b -> match(a[0], b[0], nullSafe))
                      .forEach(b -> expected.add(a[1] + " " + b[1])));
      List<String> met = new ArrayList<>();
      left.forEach(
          a ->
              right.stream()
                  .filter(b -> match(a.get(0), b.get(0), nullSafe) && a.get(1).equals(b.get(1)))
                  .forEach(b -> met.add(a.get(2) + " " + b.get(2))));
      assertThat(met.stream().sorted())
          .containsExactlyElementsOf(expected.stream().sorted().toList());
      assertThat(
              left.stream()
                  .filter(row -> Long.valueOf(1).equals(row.get(0)))
                  .map(row -> row.get(1))
                  .distinct())
          .hasSizeGreaterThan(2);
    }
  }

  private static boolean match(Long one, Long other, boolean[] nullSafe) {
    return Objects.equals(one, other) && (one != null || nullSafe[0]);
  }

  private static List<Long[]> rows(Random random) {
    return LongStream.range(0, 80)
        .mapToObj(id -> new Long[] {random.nextInt(5) == 0 ? null : (Long) random.nextLong(4), id})
        .toList();
  }

  private static long digest(Long key) {
    return new KeyDigest(new ObjectInspector[] {LONG}, 1).of(new Object[] {key});
  }
}
