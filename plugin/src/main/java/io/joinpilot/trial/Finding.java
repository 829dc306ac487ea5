package io.joinpilot.trial;

import io.joinpilot.join.Words;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the trial of one statement came to. It holds no value of any row. */
public final class Finding {
  static final String SAME_PLAN = "same plan";
  static final String SAME_ROWS = "same rows";
  static final String DIFFERENT_ROWS = "different rows";
  static final String NOT_REPEATABLE = "not repeatable";
  static final String FAILED = "failed";
  static final String SKIPPED = "skipped";

  /** The file and line. */
  final String statement;

  String result = SKIPPED;

  /** One of hive, steered and both. */
  @Nullable String failedOn;

  @Nullable String reason;
  @Nullable Long hiveMillis;
  @Nullable Long steeredMillis;

  /** One of faster, slower and unclear. */
  @Nullable String verdict;

  Set<String> steeredBy = Collections.emptySet();

  Finding(String statement) {
    this.statement = statement;
  }

  Finding is(String what, @Nullable String why) {
    result = what;
    reason = why;
    return this;
  }

  void leavesUntried(Set<String> deciders) {
    if (!deciders.isEmpty()) {
      is(
          result.equals(SAME_PLAN) ? SKIPPED : result,
          (reason == null ? "" : reason + "; ")
              + "not tried with "
              + String.join(", ", deciders)
              + ", which steers the whole statement and not its query alone");
    }
  }

  /** Whether rows differ, a query fails only when steered, or failures left nothing to compare. */
  public static boolean areAlarming(List<Finding> all) {
    return all.stream().anyMatch(Finding::isAlarming)
        || (all.stream().anyMatch(finding -> finding.result.equals(FAILED))
            && all.stream()
                .allMatch(
                    finding -> finding.result.equals(FAILED) || finding.result.equals(SKIPPED)));
  }

  private boolean isAlarming() {
    return result.equals(DIFFERENT_ROWS) || "steered".equals(failedOn);
  }

  public String result() {
    return result;
  }

  @Override
  public String toString() {
    StringBuilder line = new StringBuilder(statement + ": " + result);
    line.append(
        failedOn == null
            ? ""
            : failedOn.equals("both")
                ? " on both sides"
                : failedOn.equals("hive") ? " with Hive's own plan" : " when steered");
    line.append(
        hiveMillis == null
            ? ""
            : String.format(Locale.ROOT, "; Hive's own %.1f s", hiveMillis / 1000.0));
    line.append(
        steeredMillis == null
            ? ""
            : String.format(Locale.ROOT, "; steered %.1f s", steeredMillis / 1000.0));
    line.append(
        verdict == null
            ? ""
            : verdict.equals("unclear") ? " (no clear difference)" : " (" + verdict + ")");
    line.append(steeredBy.isEmpty() ? "" : "; by " + String.join(", ", steeredBy));
    return Words.oneLine(line + (reason == null ? "" : "; " + reason));
  }
}
