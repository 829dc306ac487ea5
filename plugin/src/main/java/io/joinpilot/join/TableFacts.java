package io.joinpilot.join;

import java.util.Map;

/** A table that a join input reads. */
public interface TableFacts {
  /** {@code db.table}, in lower case. */
  String name();

  /** {@code orc}, {@code parquet}, {@code text}, {@code avro} and so on, in lower case. */
  String format();

  Map<String, String> properties();
}
