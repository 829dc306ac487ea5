package io.joinpilot.hive.table;

import io.joinpilot.lookup.Deadline;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.metadata.Table;

/** The data files of one partition. */
final class Listing {
  private static final Pattern TRANSACTIONS = Pattern.compile("(base|delta)_(\\d+)(?:_(\\d+))?.*");

  private static final int MOST_FILES = 20_000;

  final PartitionStats partition;
  final String format;
  final List<DataFile> files = new ArrayList<>();

  /**
   * False if folders were passed over as replaced: what replaced them may have been rolled back.
   */
  boolean isWhole = true;

  private final Table table;
  private final FileSystem store;
  private final Deadline deadline;

  Listing(PartitionStats partition, Table table, FileSystem store, Deadline deadline)
      throws IOException {
    this.partition = partition;
    this.table = table;
    format = DataFile.formatOf(partition, table);
    this.store = store;
    this.deadline = deadline;
    collect(partition.location.get());
  }

  double bytes() {
    long bytes = 0;
    for (DataFile file : files) {
      bytes += file.length();
    }
    return (double) bytes;
  }

  private void collect(Path folder) throws IOException {
    deadline.check();
    if (files.size() > MOST_FILES) {
      throw new IOException("a partition has too many files to be checked");
    }
    List<FileStatus> entries;
    try {
      entries = Arrays.asList(store.listStatus(folder, Listing::holdsRows));
    } catch (FileNotFoundException e) {
      return; // Hive reads a missing folder as an empty one.
    }
    List<FileStatus> current = AcidUtils.isTransactionalTable(table) ? current(entries) : entries;
    isWhole &= current.size() == entries.size();
    for (FileStatus entry : current) {
      if (entry.isDirectory()) {
        collect(entry.getPath());
      } else if (entry.getLen() > 0) {
        files.add(new DataFile(store, entry, partition, table, format));
      }
    }
  }

  private static boolean holdsRows(Path path) {
    String name = path.getName();
    return !name.startsWith("_")
        && !name.startsWith(".")
        && !name.startsWith("delete_delta_")
        && !name.endsWith("_flush_length");
  }

  /**
   * A transactional table keeps for a while the folders that an overwrite or a compaction replaced.
   */
  private static List<FileStatus> current(List<FileStatus> entries) {
    List<FileStatus> widestFirst = new ArrayList<>(entries);
    widestFirst.sort(
        Comparator.<FileStatus>comparingLong(entry -> writeIds(entry)[0])
            .thenComparingLong(entry -> -writeIds(entry)[1]));
    List<FileStatus> current = new ArrayList<>();
    long[] covered = {-1, -1};
    for (FileStatus entry : widestFirst) {
      long[] ids = writeIds(entry);
      // The statements of one transaction have a folder each.
      if (ids[1] > covered[1] || Arrays.equals(ids, covered)) {
        current.add(entry);
        covered = ids;
      }
    }
    return current;
  }

  /** The first and the last. Files from before the table was transactional have 0. */
  private static long[] writeIds(FileStatus entry) {
    Matcher name = TRANSACTIONS.matcher(entry.getPath().getName());
    if (!name.matches()) {
      return new long[] {0, 0};
    }
    long first = Long.parseLong(name.group(2));
    return name.group(1).equals("base") || name.group(3) == null
        ? new long[] {0, first}
        : new long[] {first, Long.parseLong(name.group(3))};
  }
}
