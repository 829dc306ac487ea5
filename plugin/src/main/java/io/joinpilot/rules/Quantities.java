package io.joinpilot.rules;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads amounts as users type them. Faults are IllegalArgumentExceptions worded for the user. */
public final class Quantities {
  private static final Pattern AMOUNT =
      Pattern.compile("(\\d[\\d_]{0,24}(?:\\.\\d{1,12})?|\\.\\d{1,12}) ?([a-z%]*)");

  private Quantities() {}

  /** The bytes in {@code 512MB}, {@code 1.5 GiB} or {@code 1000}. */
  public static long bytes(String text) {
    return Math.round(Kind.BYTES.parse(text));
  }

  /** 0.05 for {@code 5%}. */
  public static double share(String text) {
    double share = Kind.SHARE.parse(text);
    if (share > 1) {
      throw new IllegalArgumentException("a share is at most 100%");
    }
    return share;
  }

  /** As in {@code 500ms}, {@code 1.5s} or {@code 2 min}. */
  public static Duration duration(String text) {
    return Duration.ofMillis(Math.round(Math.min(Integer.MAX_VALUE, Kind.TIME.parse(text))));
  }

  enum Kind {
    TIME("a time; write one like 500ms, 2s or 5min"),
    BYTES("a size; write one like 512MB or 1.5 GiB, in B, KB, MB, GB, TB, KiB, MiB, GiB or TiB"),
    ROWS("a number of rows; write one like 5000 or 1.5M, with K, M or B for powers of 1000"),
    SHARE("a share; write one like 50% or 0.5%");

    private final String expected;

    Kind(String expected) {
      this.expected = expected;
    }

    double greatest() {
      return this == SHARE ? 1 : Double.POSITIVE_INFINITY;
    }

    double parse(String text) {
      String tidy = Spelling.tidy(text);
      Matcher amount = AMOUNT.matcher(Spelling.fold(tidy));
      if (amount.matches()) {
        BigDecimal number = new BigDecimal(amount.group(1).replace("_", ""));
        boolean bareZero = number.signum() == 0 && amount.group(2).isEmpty();
        double factor = bareZero ? 1 : factor(amount.group(2));
        if (factor > 0) {
          // Decimal arithmetic, so that 1.1 KB is exactly 1100.
          return number.multiply(BigDecimal.valueOf(factor)).doubleValue();
        }
      }
      // 1,500 is fifteen hundred to some and one and a half to others.
      String commas = tidy.contains(",") ? "; use no commas, and a point for decimals" : "";
      throw new IllegalArgumentException(Spelling.quote(tidy) + " is not " + expected + commas);
    }

    /** Zero for a unit that is not of this kind. */
    private double factor(String unit) {
      if (this == SHARE) {
        return unit.equals("%") ? 0.01 : 0;
      }
      if (this == TIME) {
        return unit.matches("ms|msec")
            ? 1
            : 1000
                * Math.max(power(60, unit, "s", "m", "h"), power(60, unit, "sec", "min", "hour"));
      }
      if (this == ROWS) {
        return power(1000, unit, "", "k", "m", "b");
      }
      return Math.max(
          power(1000, unit, "b", "kb", "mb", "gb", "tb"),
          power(1024, unit, "", "kib", "mib", "gib", "tib"));
    }

    private static double power(int base, String unit, String... units) {
      int exponent = Arrays.asList(units).indexOf(unit);
      return exponent < 0 ? 0 : Math.pow(base, exponent);
    }
  }
}
