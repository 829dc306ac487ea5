package io.joinpilot.rewrite.spread;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.joinpilot.hive.keys.KeyDigest;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import org.apache.hadoop.hive.ql.exec.MapredContext;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.jspecify.annotations.Nullable;

/**
 * Gives each row of one input of a spread join its salt: one more key column, which is 0 for an
 * ordinary key. It travels to the tasks inside the plan, and knows keys by their digests alone.
 */
public final class Salter implements Serializable {

  private static final long serialVersionUID = 1L;

  private int salts;
  private long[] shared = {};
  private long[] copied = {};
  private boolean[] nullSafe = {};
  private boolean sharesNulls;
  private SaltMode mode = SaltMode.BY_VALUES;

  /** The setting in which keys that were found after compiling reach every task, or nothing. */
  private String lateSetting = "";

  /** For Kryo. */
  public Salter() {}

  public Salter(Spread spread, int input, boolean[] nullSafe, SaltMode mode) {
    this.salts = spread.salts;
    this.shared = sorted(spread.sharedBy(input));
    this.copied = sorted(spread.copiedBy(input));
    this.sharesNulls = spread.spreads(input);
    this.nullSafe = nullSafe.clone();
    this.mode = mode;
  }

  Salter awaiting(String setting) {
    lateSetting = setting;
    return this;
  }

  /** The value of that setting. */
  String asText() {
    return salts + ";" + sharesNulls + ";" + asText(shared) + ";" + asText(copied);
  }

  private static String asText(long[] digests) {
    return Arrays.stream(digests).mapToObj(Long::toString).collect(joining(","));
  }

  private static long[] digests(String text) {
    return text.isEmpty()
        ? new long[0]
        : Arrays.stream(text.split(",", -1)).mapToLong(Long::parseLong).toArray();
  }

  /** All tasks of a job have the same settings, so either all take the late keys or none does. */
  void takeLateKeys(@Nullable MapredContext task) {
    String text =
        lateSetting.isEmpty()
            ? ""
            : requireNonNull(task, "a salt needs its task's settings")
                .getJobConf()
                .get(lateSetting, "");
    if (!text.isEmpty()) {
      String[] parts = text.split(";", -1);
      salts = Integer.parseInt(parts[0]);
      sharesNulls = Boolean.parseBoolean(parts[1]);
      shared = digests(parts[2]);
      copied = digests(parts[3]);
    }
  }

  private static long[] sorted(Set<Long> digests) {
    return digests.stream().mapToLong(Long::longValue).sorted().toArray();
  }

  /** Whether a row's salt depends on the rows before it. */
  public boolean takesTurns() {
    return sharesNulls && mode != SaltMode.BY_VALUES;
  }

  /** For one attempt at one task. Its rows are the key, followed by columns of these types. */
  Attempt newAttempt(ObjectInspector[] types) {
    return new Attempt(types);
  }

  /** All the state there is, which must not outlive its attempt. */
  final class Attempt {
    private final KeyDigest ofKey;
    private final KeyDigest ofRow;

    /** One for each hot key, and a last one for NULL. */
    private final int[] turns = new int[shared.length + 1];

    private Attempt(ObjectInspector[] types) {
      ofKey = new KeyDigest(types, nullSafe.length);
      ofRow = new KeyDigest(types, types.length);
    }

    /** For a row that must be copied, once for each salt, their number with a minus sign. */
    int salt(@Nullable Object[] row) {
      int turn;
      if (KeyDigest.canMatch(row, nullSafe)) {
        if (shared.length + copied.length == 0) {
          return 0;
        }
        long key = ofKey.of(row);
        turn = Arrays.binarySearch(shared, key);
        if (turn < 0) {
          return Arrays.binarySearch(copied, key) < 0 ? 0 : -salts;
        }
      } else if (!sharesNulls || (mode == SaltMode.KEY_ONLY && !isKeyAllNull(row))) {
        return 0;
      } else {
        turn = shared.length;
      }
      if (mode == SaltMode.BY_VALUES) {
        return (int) ((ofRow.of(row) >>> 1) % salts);
      }
      turns[turn] = (turns[turn] + 1) % salts;
      return turns[turn];
    }

    private boolean isKeyAllNull(@Nullable Object[] row) {
      return Arrays.stream(row, 0, nullSafe.length).allMatch(Objects::isNull);
    }
  }
}
