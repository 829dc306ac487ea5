package io.joinpilot.hive.faults;

import static java.util.stream.Collectors.toList;

import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.compat.HiveFeatures;
import io.joinpilot.hive.table.TableRead;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.io.CombineHiveInputFormat;
import org.apache.hadoop.hive.ql.io.HiveInputFormat;
import org.apache.hadoop.hive.ql.metadata.Partition;
import org.apache.hadoop.hive.ql.plan.FetchWork;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.jspecify.annotations.Nullable;

/** Shapes and remedies for the faults of the readers that a change of strategy brings in. */
final class Readers {
  static final String TIMESTAMP_FORMATS = "timestamp.formats";

  private static final String HEADER = "skip.header.line.count";
  private static final String FOOTER = "skip.footer.line.count";
  private static final String ENCODING = "serialization.encoding";
  private static final Pattern FOR_THE_READER =
      Pattern.compile(
          "(textinputformat|mapreduce\\.input)\\..*|parquet\\.column\\.index\\.access|orc\\.(force\\.positional\\.evolution|schema\\.evolution\\.case\\.sensitive)");
  private static final int DECIMAL_64_DIGITS = 18;

  private Readers() {}

  /** Hive holds a short decimal in a long, and fills that with the partition's value unscaled. */
  static boolean readDecimalPartitionColumn(SteeredPlan plan) {
    return plan.scans.stream()
        .flatMap(scan -> scan.table.getPartCols().stream())
        .map(column -> TypeInfoUtils.getTypeInfoFromTypeString(column.getType()))
        .anyMatch(
            type ->
                type instanceof DecimalTypeInfo
                    && ((DecimalTypeInfo) type).precision() <= DECIMAL_64_DIGITS);
  }

  /** Parquet's vectorized reader fails on one that was added after a file was written. */
  static boolean readComplexParquetColumn(SteeredPlan plan) {
    return plan.scans.stream()
        .filter(scan -> scan.hasFilesOf("parquet"))
        .anyMatch(
            scan ->
                scan.table.getCols().stream()
                    .anyMatch(
                        column ->
                            column.getType().contains("<")
                                && scan.columns.contains(column.getName())));
  }

  /** It encodes a value in the task's default charset, and fails on a NULL of type char. */
  static boolean readOddPartitionValue(SteeredPlan plan) {
    for (TableRead scan : plan.scans) {
      List<FieldSchema> columns = scan.table.getPartCols();
      for (Partition partition : scan.partitions()) {
        for (int column = 0; column < columns.size(); column++) {
          String value = partition.getValues().get(column);
          if (value.chars().anyMatch(letter -> letter > Byte.MAX_VALUE)
              || (columns.get(column).getType().startsWith("char")
                  && value.equals(plan.settings.get("hive.exec.default.partition.name")))) {
            return true;
          }
        }
      }
    }
    return false;
  }

  /**
   * The vectorized text reader knows only UTF-8, splits each partition as the table says, misses a
   * word for NULL that is long or not ASCII, and in Hive 3.1 takes no format of timestamps.
   */
  static boolean readUnusualText(SteeredPlan plan) {
    for (TableRead scan : plan.scans) {
      SerDeInfo table = scan.table.getSd().getSerdeInfo();
      Map<String, String> properties = properties(scan);
      if (!properties.getOrDefault(ENCODING, "utf8").trim().matches("(?i)utf-?8")
          || !properties.getOrDefault("serialization.null.format", "").matches("\\p{ASCII}{0,9}")
          || properties.containsKey(TIMESTAMP_FORMATS)
          || scan.partitions().stream()
              .map(partition -> partition.getTPartition().getSd().getSerdeInfo())
              .filter(own -> String.valueOf(own.getSerializationLib()).endsWith(".LazySimpleSerDe"))
              .anyMatch(own -> !Objects.equals(own.getParameters(), table.getParameters()))) {
        return true;
      }
    }
    return false;
  }

  /**
   * The local task and HiveInputFormat show a reader its table's properties. Combined splits do
   * not.
   */
  static void honourTableProperties(SteeredPlan plan) {
    combineNoSplits(plan, table -> guideTheReader(table.getProperties()));
  }

  /** In each job whose mappers read such a table. */
  static void combineNoSplits(SteeredPlan plan, Predicate<TableDesc> tables) {
    for (MapWork job : plan.jobs) {
      String format =
          job.getInputformat() == null
              ? plan.settings.get("hive.input.format")
              : job.getInputformat();
      if (CombineHiveInputFormat.class.getName().equals(format)
          // Each job lists the samples of the whole statement.
          && Collections.disjoint(HiveApi.sampledAliases(job), HiveApi.aliasToWork(job).keySet())
          && HiveApi.pathToAliases(job).keySet().stream()
              .map(HiveApi.partitionDescs(job)::get)
              .filter(Objects::nonNull)
              .map(PartitionDesc::getTableDesc)
              .distinct()
              .anyMatch(tables)) {
        job.setInputformat(HiveInputFormat.class.getName());
      }
    }
  }

  /**
   * Hive 4 leaks or doubles a footer in a short file, a compressed one, or after a blank header.
   */
  static boolean mappersMayMisreadFooter(JoinShape join) {
    return HiveFeatures.skipsLinesBySplit()
        && join.scans().anyMatch(scan -> isSet(properties(scan), FOOTER));
  }

  /** Only combined splits are sampled. */
  static boolean needTwoInputFormats(JoinShape join) {
    return join.inputs.stream().anyMatch(input -> input.sampled)
        && join.scans().anyMatch(scan -> guideTheReader(properties(scan)));
  }

  /** Only combined splits pass over an empty file, which these formats cannot open. */
  static boolean mayOpenAnEmptyFile(JoinShape join) {
    return join.scans().anyMatch(scan -> guideTheReader(properties(scan)))
        && join.scans()
            .anyMatch(scan -> scan.hasFilesOf("sequencefile") || scan.hasFilesOf("rcfile"));
  }

  /** The local task skips a header and a footer in each split of a file. */
  static void hashWholeFiles(SteeredPlan plan) {
    for (FetchWork fetch : plan.localReads()) {
      readWholeFiles(fetch.getTblDesc());
      HiveApi.partitionDescs(fetch).forEach(part -> readWholeFiles(part.getTableDesc()));
    }
  }

  private static void readWholeFiles(@Nullable TableDesc table) {
    if (table != null
        && (isSet(table.getProperties(), HEADER) || isSet(table.getProperties(), FOOTER))) {
      Map<String, String> forJob = new HashMap<>();
      if (table.getJobProperties() != null) {
        forJob.putAll(table.getJobProperties());
      }
      forJob.put("mapreduce.input.fileinputformat.split.minsize", String.valueOf(Long.MAX_VALUE));
      table.setJobProperties(forJob);
    }
  }

  /**
   * A mapper reads a file once for all of its aliases, and Parquet may skip rows by the filter of
   * just one. Each alias still has its own filter operator.
   */
  static void keepFiltersApart(SteeredPlan plan) {
    for (MapWork job : plan.jobs) {
      HiveApi.pathToAliases(job)
          .forEach(
              (path, aliases) -> {
                PartitionDesc files = HiveApi.partitionDescs(job).get(path);
                if (aliases.size() > 1
                    && files != null
                    && files.getInputFileFormatClassName().contains("Parquet")) {
                  aliases.forEach(alias -> pushNoFilter(HiveApi.aliasToWork(job).get(alias)));
                }
              });
    }
  }

  private static void pushNoFilter(@Nullable Operator<?> scan) {
    if (scan instanceof TableScanOperator && scan.getConf() != null) {
      ((TableScanOperator) scan).getConf().setFilterExpr(null);
      ((TableScanOperator) scan).getConf().setSerializedFilterExpr(null);
    }
  }

  /**
   * A mapper finds a file's table by its path. Two aliases of one plain table are safe, but a
   * storage handler is set up for just one of them.
   */
  static boolean shareAFolder(JoinShape join) {
    Map<Path, TableRead> owners = new HashMap<>();
    List<TableRead> scans = join.scans().collect(toList());
    for (TableRead scan : scans) {
      for (Path folder : scan.folders()) {
        TableRead other = owners.put(folder, scan);
        if (other != null && (!other.name().equals(scan.name()) || scan.table.isNonNative())) {
          return true;
        }
      }
    }
    for (Path folder : owners.keySet()) {
      for (Path above = folder.getParent(); above != null; above = above.getParent()) {
        if (owners.containsKey(above)) {
          return true;
        }
      }
    }
    return false;
  }

  /** A folder of two aliases is read with the write ids of the table before it, or with all. */
  static boolean shareATransactionalFolder(JoinShape join) {
    Set<Path> folders = new HashSet<>();
    return join.scans()
        .filter(scan -> AcidUtils.isFullAcidTable(scan.table))
        .flatMap(scan -> scan.folders().stream())
        .anyMatch(folder -> !folders.add(folder));
  }

  static Map<String, String> properties(TableRead scan) {
    Map<String, String> all = new HashMap<>(scan.table.getParameters());
    SerDeInfo serde = scan.table.getSd().getSerdeInfo();
    if (serde.isSetParameters()) {
      serde.getParameters().forEach(all::putIfAbsent);
    }
    return all;
  }

  private static boolean guideTheReader(Map<?, ?> properties) {
    return isSet(properties, HEADER)
        || isSet(properties, FOOTER)
        || properties.keySet().stream()
            .map(String::valueOf)
            .anyMatch(key -> FOR_THE_READER.matcher(key).matches());
  }

  private static boolean isSet(Map<?, ?> properties, String count) {
    Object lines = properties.get(count);
    return lines != null && !lines.toString().trim().equals("0");
  }
}
