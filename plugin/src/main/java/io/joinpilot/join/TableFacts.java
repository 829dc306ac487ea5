package io.joinpilot.join;

import java.util.Collections;
import java.util.List;
import java.util.Map;

/** A table that a join input reads. */
public interface TableFacts {
  /** {@code db.table}, in lower case. */
  String name();

  /** {@code orc}, {@code parquet}, {@code text}, {@code avro} and so on, in lower case. */
  String format();

  Map<String, String> properties();

  /** Its own name and, for a materialized CTE, those of the tables that its query reads. */
  default List<String> namesRead() {
    return Collections.singletonList(name());
  }
}
