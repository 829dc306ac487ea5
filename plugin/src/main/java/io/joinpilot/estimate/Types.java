package io.joinpilot.estimate;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import org.jspecify.annotations.Nullable;

/** What the names of Hive's types say of their values. */
public final class Types {
  /** The most that UTF-8 needs for one character. */
  public static final int BYTES_PER_CHARACTER = 4;

  private static final double SECONDS_PER_DAY = 86_400;

  private Types() {}

  /** Serialized bytes; -1 for text, binary and collections. */
  public static int fixedBytes(String type) {
    switch (base(type)) {
      case "void":
      case "boolean":
      case "tinyint":
      case "smallint":
      case "int":
      case "float":
      case "date":
        return 4;
      case "bigint":
      case "double":
        return 8;
      case "decimal":
      case "timestamp":
      case "timestamp with local time zone":
      case "interval_year_month":
      case "interval_day_time":
        return 12;
      default:
        return -1;
    }
  }

  /** Infinity unless the type limits the length. */
  public static double maxBytes(String type) {
    return base(type).endsWith("char") && type.endsWith(")")
        ? BYTES_PER_CHARACTER
            * Double.parseDouble(type.substring(type.indexOf('(') + 1, type.length() - 1))
        : Rows.UNKNOWN;
  }

  static boolean isExactNumber(String type) {
    return base(type).endsWith("int") || base(type).equals("decimal");
  }

  static boolean isNumber(String type) {
    return isExactNumber(type) || isFloating(type);
  }

  public static boolean isFloating(String type) {
    return type.equals("double") || type.equals("float");
  }

  static boolean isTime(String type) {
    return type.equals("date") || type.equals("timestamp");
  }

  /** A value's place among others of its type; NaN where its text does not tell. */
  public static double position(@Nullable String value, String type) {
    try {
      if (value != null && isTime(type)) {
        String[] parts = value.split(" ", -1);
        double seconds = parts.length > 1 ? LocalTime.parse(parts[1]).toSecondOfDay() : 0;
        return (double) LocalDate.parse(parts[0]).toEpochDay() + seconds / SECONDS_PER_DAY;
      }
      if (value != null && type.equals("interval_day_time")) {
        return Double.parseDouble(value.split(" ", -1)[0]);
      }
      return value != null && isNumber(type) ? Double.parseDouble(value) : Double.NaN;
    } catch (NumberFormatException | DateTimeException notOfThatType) {
      return Double.NaN;
    }
  }

  private static String base(String type) {
    int parameters = type.indexOf('(');
    return parameters < 0 || type.indexOf('<') >= 0 ? type : type.substring(0, parameters);
  }
}
