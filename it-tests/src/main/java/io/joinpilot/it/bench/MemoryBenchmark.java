package io.joinpilot.it.bench;

import io.joinpilot.join.Engine;
import io.joinpilot.join.HashTableSize;
import io.joinpilot.join.HashTableSize.Field;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.persistence.HashMapWrapper;
import org.apache.hadoop.hive.ql.exec.persistence.MapJoinBytesTableContainer;
import org.apache.hadoop.hive.ql.exec.persistence.MapJoinObjectSerDeContext;
import org.apache.hadoop.hive.ql.exec.persistence.MapJoinTableContainerSerDe;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.AbstractSerDe;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.binarysortable.BinarySortableSerDe;
import org.apache.hadoop.hive.serde2.lazybinary.LazyBinarySerDe;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.io.Writable;
import picocli.CommandLine.Command;

/** Fills Hive's own hash tables as a task does, and holds their heap against the estimate. */
@Command(name = "memory", description = "The hash-table estimate against measured heap.")
final class MemoryBenchmark implements Callable<Integer> {
  private final HiveConf conf = new HiveConf();

  private enum Column {
    INT("int", 4),
    BIGINT("bigint", 8),
    MONEY("decimal(15,2)", 12),
    NAME("string", 16),
    TEXT("string", 200);

    final String type;
    final int bytes;

    Column(String type, int bytes) {
      this.type = type;
      this.bytes = bytes;
    }

    Field field() {
      return type.equals("string") ? Field.variable(bytes) : Field.fixed(bytes);
    }

    Object value(int row) {
      return switch (this) {
        case INT -> row;
        case BIGINT -> row * 1_000_003L;
        case MONEY -> HiveDecimal.create(row).scaleByPowerOfTen(-2);
        case NAME, TEXT -> "x".repeat(bytes - 10) + (1_000_000_000 + row);
      };
    }
  }

  /** Some of a row's columns, serialized as they are on their way to a hash table. */
  private final class Part {
    final List<Column> columns;
    final AbstractSerDe serDe;
    final ObjectInspector inspector;

    Part(List<Column> columns, AbstractSerDe serDe) throws SerDeException {
      this.columns = columns;
      this.serDe = serDe;
      List<String> names = IntStream.range(0, columns.size()).mapToObj(i -> "c" + i).toList();
      String types = String.join(":", columns.stream().map(column -> column.type).toList());
      Properties table = new Properties();
      table.setProperty("columns", String.join(",", names));
      table.setProperty("columns.types", types);
      table.setProperty("serialization.sort.order", "+".repeat(columns.size()));
      table.setProperty("serialization.sort.order.null", "a".repeat(columns.size()));
      serDe.initialize(conf, table, null);
      inspector =
          TypeInfoUtils.getStandardJavaObjectInspectorFromTypeInfo(
              TypeInfoFactory.getStructTypeInfo(
                  names, TypeInfoUtils.getTypeInfosFromTypeString(types)));
    }

    Writable row(int row) throws SerDeException {
      return serDe.serialize(columns.stream().map(column -> column.value(row)).toList(), inspector);
    }

    MapJoinObjectSerDeContext context() throws SerDeException {
      return new MapJoinObjectSerDeContext(serDe, false);
    }
  }

  @Override
  public Integer call() throws IOException, SerDeException, HiveException {
    List<List<Column>> keys =
        List.of(List.of(Column.INT), List.of(Column.NAME), List.of(Column.BIGINT, Column.NAME));
    List<List<Column>> values =
        List.of(List.of(Column.INT), List.of(Column.BIGINT, Column.MONEY, Column.TEXT));
    List<Double> ratios = new ArrayList<>();
    System.out.println("| Engine | Key | Row | 10,000 rows | 100,000 | 1 million | 5 million |");
    System.out.println("|---|---|---|---|---|---|---|");
    for (Engine engine : Engine.values()) {
      for (int key = 0; key < keys.size(); key++) {
        for (int value = 0; value < values.size(); value++) {
          System.out.printf(
              "| %s | %s | %s |",
              engine == Engine.TEZ ? "Tez" : "MapReduce",
              List.of("integer", "string", "composite").get(key),
              List.of("narrow", "wide").get(value));
          List<Field> fields =
              Stream.concat(keys.get(key).stream(), values.get(value).stream())
                  .map(Column::field)
                  .toList();
          measure(engine, keys.get(key), values.get(value), 1_000); // Loads classes, fills caches.
          for (int rows : List.of(10_000, 100_000, 1_000_000, 5_000_000)) {
            double measured = (double) measure(engine, keys.get(key), values.get(value), rows);
            ratios.add(HashTableSize.of(engine, rows, fields) / measured);
            System.out.printf(
                Locale.ROOT, " %.1f MB, %.2f |", measured / 1e6, ratios.get(ratios.size() - 1));
          }
          System.out.println();
        }
      }
    }
    return Collections.min(ratios) >= 1 && Collections.max(ratios) <= 2.5 ? 0 : 1;
  }

  private long measure(Engine engine, List<Column> keys, List<Column> values, int rows)
      throws IOException, SerDeException, HiveException {
    Part key =
        new Part(keys, engine == Engine.TEZ ? new BinarySortableSerDe() : new LazyBinarySerDe());
    Part value = new Part(values, new LazyBinarySerDe());
    long before = usedHeap();
    Object table = engine == Engine.TEZ ? asOnTez(key, value, rows) : asInAMapper(key, value, rows);
    try {
      return usedHeap() - before;
    } finally {
      Reference.reachabilityFence(table);
    }
  }

  private Object asOnTez(Part key, Part value, int rows) throws SerDeException {
    MapJoinBytesTableContainer table =
        new MapJoinBytesTableContainer(conf, value.context(), rows, 0);
    table.setSerde(key.context(), value.context());
    for (int row = 0; row < rows; row++) {
      table.putRow(key.row(row), value.row(row));
    }
    table.seal();
    return table;
  }

  /** Writes the file that a local task writes, and loads it as a mapper does. */
  private Object asInAMapper(Part key, Part value, int rows)
      throws IOException, SerDeException, HiveException {
    Path file = Files.createTempFile("joinpilot", ".hashtable");
    try {
      try (ObjectOutputStream out =
          new ObjectOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
        out.writeUTF(HashMapWrapper.class.getName());
        out.writeObject(new HashMapWrapper(conf, -1).getMetaData());
        out.writeInt(rows);
        for (int row = 0; row < rows; row++) {
          key.row(row).write(out);
          out.writeLong(1);
          value.row(row).write(out);
        }
      }
      try (ObjectInputStream in =
          new ObjectInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
        return new MapJoinTableContainerSerDe(key.context(), value.context()).load(in);
      }
    } finally {
      Files.delete(file);
    }
  }

  private static long usedHeap() {
    ManagementFactory.getMemoryMXBean().gc();
    // As the collection left it: current usage counts each thread's whole allocation buffer.
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP)
        .mapToLong(pool -> pool.getCollectionUsage().getUsed())
        .sum();
  }
}
