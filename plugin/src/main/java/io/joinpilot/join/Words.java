package io.joinpilot.join;

import java.util.Locale;

/** Names and quantities as users read them. */
public final class Words {
  private static final String[] BYTE_UNITS = {" B", " KB", " MB", " GB", " TB", " PB", " EB"};
  private static final String[] COUNT_UNITS = {"", "K", "M", "B", "T"};

  private Words() {}

  /** The spelling of an enum constant in rule files and records. */
  public static String of(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  public static String bytes(long bytes) {
    return scaled(bytes, BYTE_UNITS);
  }

  public static String count(long count) {
    return scaled(count, COUNT_UNITS);
  }

  /** Keeps a user's text on one line, so that it cannot pass for a line of ours. */
  public static String oneLine(String text) {
    return text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]+", " ");
  }

  private static String scaled(long amount, String[] units) {
    double value = (double) amount;
    int unit = 0;
    while (value >= 999.95 && unit < units.length - 1) {
      value /= 1000;
      unit++;
    }
    return String.format(Locale.ROOT, "%.1f", value).replace(".0", "") + units[unit];
  }
}
