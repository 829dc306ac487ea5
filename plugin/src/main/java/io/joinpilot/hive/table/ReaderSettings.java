package io.joinpilot.hive.table;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.joinpilot.hive.compat.HiveKeys;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.mapred.JobConf;

/** What Hive's readers must be told to read only some columns of a table, row by row. */
final class ReaderSettings {
  static final String RECORD_DELIMITER = "textinputformat.record.delimiter";
  private static final int MOST_RECORD_BYTES = 1 << 20;

  private ReaderSettings() {}

  static JobConf of(Table table, Collection<String> wanted, Configuration conf) {
    List<String> columns = table.getCols().stream().map(FieldSchema::getName).collect(toList());
    List<String> named = wanted.stream().distinct().filter(columns::contains).collect(toList());
    String types = table.getCols().stream().map(FieldSchema::getType).collect(joining(","));
    JobConf job = new JobConf(conf);
    job.unset("hive.exec.plan");
    // Hive leaves there the schema of whichever Avro table the session opened last.
    job.unset("avro.serde.schema");
    job.setBoolean("hive.io.file.read.all.columns", false);
    job.set("hive.io.file.readcolumn.names", String.join(",", named));
    job.set(
        "hive.io.file.readcolumn.ids",
        named.stream().map(name -> "" + columns.indexOf(name)).collect(joining(",")));
    for (String prefix : Arrays.asList("", "schema.evolution.")) {
      job.set(prefix + "columns", String.join(",", columns));
      job.set(prefix + "columns.types", types);
    }
    job.setBoolean(HiveKeys.VECTORIZED, false);
    // The reader passes over a longer record, where it would hold all of it in the server's heap.
    job.setInt("mapreduce.input.linerecordreader.line.maxlength", MOST_RECORD_BYTES);
    Optional.ofNullable(table.getProperty(RECORD_DELIMITER))
        .ifPresent(end -> job.set(RECORD_DELIMITER, end));
    return job;
  }
}
