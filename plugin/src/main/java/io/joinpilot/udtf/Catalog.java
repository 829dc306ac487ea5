package io.joinpilot.udtf;

import io.joinpilot.lifecycle.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.jspecify.annotations.Nullable;

/** The metastore's tables by glob, and which of them the caller may read. */
final class Catalog {
  private final Statement statement;
  private final Map<String, Boolean> readable = new HashMap<>();
  private @Nullable List<String> names;

  Catalog(Statement statement) {
    this.statement = statement;
  }

  List<String> matching(Predicate<String> globs) throws HiveException {
    if (names == null) {
      List<String> all = new ArrayList<>();
      for (String database : Hive.get().getAllDatabases()) {
        Hive.get().getAllTables(database).forEach(table -> all.add(database + "." + table));
      }
      names = all;
    }
    return names.stream().filter(globs).sorted().collect(Collectors.toList());
  }

  boolean maySeeAll(Predicate<String> globs) throws HiveException {
    if (statement.access.isEnforced()) {
      for (String name : matching(globs)) {
        if (!readable.containsKey(name)) {
          readable.put(name, statement.access.maySee(Hive.get().getTable(name)));
        }
        if (Boolean.FALSE.equals(readable.get(name))) {
          return false;
        }
      }
    }
    return true;
  }
}
