package io.joinpilot.it.proof;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.Text;

/** For each type, the values at which two implementations of a function tend to part. */
final class AwkwardValues {
  private static final String SMALL = "0|1|-1|2|3|7|10|-10|100|127|-128";
  private static final String FRACTIONS = "|0.5|-0.5|1.5|2.5|-2.5|0.01|12.34|0.1|99.99";
  private static final String FLOATING =
      SMALL + FRACTIONS + "|-0.0|NaN|Infinity|-Infinity|16777217|3e9|1e19|3.4e38|1e-40";
  private static final String DATES =
      "2020-02-29|1970-01-01|1969-12-31|2021-01-03|2020-12-31|2021-03-14|1900-01-01|1582-10-04"
          + "|0001-01-01|9999-12-31";
  private static final String TEXTS =
      "|a|A|ab|abc|a | a| |a_b|a%b|a\\b|a\nb|a.b|b|ba|abab|\u00e9|\u00c9a|\u00df|\u0130|\u65e5\u672c"
          + "|\ud83d\ude00a|\uffee|0|42| 42 |-1|1.5|1e3|007|99999999999|true|FALSE|n/a|2020-02-29"
          + "|2020-02-30|2020-2-9|2020-02-29 12:34:56.789|MM|YEAR|yyyy-MM-dd"
          + "|%|a%|%a|%a%|%b%|%a%b%|a%b%|ab%ab|%\u00e9|_|a_|%\\_%|\\%";
  private static final Map<TypeInfo, List<Object>> BY_TYPE = new LinkedHashMap<>();

  static {
    add("tinyint", SMALL);
    add("smallint", SMALL + "|32767|-32768");
    add("int", SMALL + "|32768|16777217|2147483647|-2147483648");
    add(
        "bigint",
        SMALL + "|16777217|2147483648|9007199254740993|9223372036854775807|-9223372036854775808");
    add("float", FLOATING);
    add("double", FLOATING + "|9007199254740992|1.7e308|4.9e-324");
    add("decimal(6,2)", SMALL + FRACTIONS + "|9999.99|-9999.99");
    add("decimal(10,0)", SMALL + "|2147483648|9999999999|-9999999999");
    add("decimal(18,4)", SMALL + FRACTIONS + "|0.0001|99999999999999.9999|-99999999999999.9999");
    add(
        "decimal(38,10)",
        SMALL
            + FRACTIONS
            + "|0.0000000001|9007199254740993|9999999999999999999999999999.9999999999"
            + "|-9999999999999999999999999999.9999999999");
    for (String type : new String[] {"string", "char(5)", "char(30)", "varchar(6)", "binary"}) {
      add(type, TEXTS);
    }
    for (String notUtf8 : new String[] {"caf\u00e9", "\u00ff", "a\u0080b", "\u00c3"}) {
      of(type("string")).add(new Text(notUtf8.getBytes(ISO_8859_1)));
    }
    add("date", DATES);
    add(
        "timestamp",
        DATES
            + "|2020-02-29 12:34:56.789|1969-12-31 23:59:59.999|2021-03-14 02:30:00"
            + "|2020-02-29 12:34:56.789000001|2038-01-19 03:14:08");
    add("interval_year_month", "0-0|0-1|-0-1|1-0|100-11");
    add("interval_day_time", "0 00:00:00|1 00:00:00|-1 00:00:00|0 00:00:00.001|400 23:59:59");
    List<Object> booleans = new ArrayList<>();
    Collections.addAll(booleans, new BooleanWritable(true), new BooleanWritable(false));
    BY_TYPE.put(type("boolean"), booleans);
  }

  private AwkwardValues() {}

  static List<TypeInfo> types() {
    return new ArrayList<>(BY_TYPE.keySet());
  }

  /** As writables, and without NULL. */
  static List<Object> of(TypeInfo type) {
    return BY_TYPE.getOrDefault(type, Collections.emptyList());
  }

  static TypeInfo type(String name) {
    return TypeInfoUtils.getTypeInfoFromTypeString(name);
  }

  static ObjectInspector inspector(TypeInfo type) {
    return TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(type);
  }

  private static void add(String name, String texts) {
    List<Object> values = new ArrayList<>();
    for (String text : texts.split("\\|", -1)) {
      // A converter reuses its result.
      Object value =
          ObjectInspectorConverters.getConverter(
                  PrimitiveObjectInspectorFactory.javaStringObjectInspector, inspector(type(name)))
              .convert(text);
      if (value == null) {
        throw new IllegalArgumentException(text + " is no " + name);
      }
      values.add(value);
    }
    BY_TYPE.put(type(name), values);
  }
}
