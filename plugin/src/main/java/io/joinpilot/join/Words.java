package io.joinpilot.join;

import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Names and quantities as users read them. */
public final class Words {
  private static final String[] BYTE_UNITS = {" B", " KB", " MB", " GB", " TB", " PB", " EB"};
  private static final String[] COUNT_UNITS = {"", "K", "M", "B", "T"};
  private static final Pattern LINE_BREAKING = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]+");

  private Words() {}

  public static String version() {
    String version = Words.class.getPackage().getImplementationVersion();
    return version == null ? "(not packaged)" : version;
  }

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

  /** A share for a record: to three places, or null if it is unknown. */
  public static @Nullable Double rounded(double share) {
    return Double.isFinite(share) ? Double.valueOf((double) Math.round(1000 * share) / 1000) : null;
  }

  /** Sixteen digits. */
  public static String hex(long value) {
    String digits = Long.toHexString(value);
    return "0000000000000000".substring(digits.length()) + digits;
  }

  public static String percent(double share) {
    return Math.round(100 * share) + "%";
  }

  /** Keeps a user's text on one line, so that it cannot pass for a line of ours. */
  public static String oneLine(String text) {
    return LINE_BREAKING.matcher(text).replaceAll(" ");
  }

  private static String scaled(long amount, String[] units) {
    double value = (double) amount;
    int unit = 0;
    while (value >= 999.95 && unit < units.length - 1) {
      value /= 1000;
      unit++;
    }
    long tenths = Math.round(10 * value);
    return tenths / 10 + (tenths % 10 == 0 ? "" : "." + tenths % 10) + units[unit];
  }
}
