package io.joinpilot.it.random;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.util.Base64;
import java.util.List;
import java.util.Locale;

/** A column of every wild table: each of Hive's key types, with the values that trip joins up. */
enum WildColumn {
  TI("tinyint", "tinyint", "0", "1", "2", "-1", "127", "-128", "3"),
  SM("smallint", "smallint", "1", "0", "2", "-1", "32767", "127", "4"),
  I("int", "int", "0", "1", "2", "-1", "2147483647", "32767", "3"),
  BI("bigint", "bigint", "2", "1", "0", "-1", "4294967297", "2147483647", "4"),
  FL("float", "float", "0.0", "1.5", "-0.0", "NaN", "1.0", "-1.0", "Infinity"),
  DB("double", "double", "-0.0", "1.5", "0.0", "NaN", "1.0", "2.0", "Infinity"),
  D64("decimal(6,2)", "decimal(6,2)", "12.34", "1.50", "0", "-1", "1", "9999.99", "0.12"),
  D128("decimal(25,4)", "decimal(25,4)", "1.5", "12.34", "0", "1", "-1", "12.3401", "2"),
  S("string", "varchar", "a", "ab", "A", "é", "a ", "", "日本"),
  C("char(5)", "varchar", "a", "ab", "abcde", "é", "A", " a", "日本"),
  VC("varchar(6)", "varchar", "ab", "a", "abcdef", "é", "a ", "abcde", "日本"),
  BO("boolean", "boolean", "true", "false"),
  DT("date", "date", "2020-01-01", "1970-01-01", "1969-12-31", "2020-02-29", "2038-01-20"),
  TS(
      "timestamp",
      "timestamp",
      "2020-01-01 00:00:00",
      "1970-01-01 00:00:00",
      "2020-01-01 00:00:00.001",
      "1969-12-31 23:59:58",
      "2020-02-29 00:00:00"),
  BN("binary", "varchar", "a", "ab", "a ", "é", "abc"),
  /** Numbers as text, which Hive compares with a number as DOUBLE. */
  NS("string", "double", "1", "0", "-0", "1.0", "02", "1.5", "-1"),
  D64_WIDER("decimal(12,4)", "decimal(12,4)", "1.5", "12.34", "0", "1", "-1", "0.1201", "2"),
  C_LONGER("char(9)", "varchar", "a", "ab", "abcde", "abcdef", "é", " a"),
  VC_SHORTER("varchar(2)", "varchar", "a", "ab", "é", "a ", "日本"),
  /** Each question mark is a byte that is not UTF-8. */
  GARBLED("string", "varchar", "caf?", "?", "a", "?a_b", " ?");

  final String hiveType;
  final String duckDbType;
  final List<String> values;

  WildColumn(String hiveType, String duckDbType, String... values) {
    this.hiveType = hiveType;
    this.duckDbType = duckDbType;
    this.values = List.of(values);
  }

  /** As a text table holds it. */
  String inFile(String value) {
    return this == BN ? Base64.getEncoder().encodeToString(value.getBytes(UTF_8)) : value;
  }

  /** Whether a client gets its values as they are. */
  boolean canBeSelected() {
    return this != BN && this != NS && this != GARBLED;
  }

  /** The same for a cell that Hive returned and one that DuckDB did. */
  String comparable(String cell) {
    return switch (this) {
      case C, C_LONGER -> cell.stripTrailing();
      case D64, D128, D64_WIDER -> new BigDecimal(cell).stripTrailingZeros().toPlainString();
      case TS -> cell.replaceAll("\\.0*$", "");
      default -> cell;
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
