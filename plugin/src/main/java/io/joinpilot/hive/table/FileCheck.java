package io.joinpilot.hive.table;

import io.joinpilot.join.StatsState;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** Holds the metastore's figures against the files, on a sample where there are many. */
final class FileCheck {
  static final int PARTITIONS_LISTED = 32;
  static final int FILES_OPENED = 8;

  private final Configuration conf;
  private final FileReaders shapes;
  private final boolean transactional;
  private final List<FileStatus> countedFiles = new ArrayList<>();
  private final List<FileStatus> uncountedFiles = new ArrayList<>();
  private double countedRows;
  private double countedBytes;
  private double uncountedBytes;
  private StatsState state = StatsState.FRESH;

  FileCheck(Configuration conf, FileReaders shapes, boolean transactional) {
    this.conf = conf;
    this.shapes = shapes;
    this.transactional = transactional;
  }

  TableSize measure(List<PartitionStats> slices) throws IOException {
    Map<Boolean, List<PartitionStats>> byTrust =
        slices.stream()
            .collect(Collectors.partitioningBy(slice -> slice.claimedState() == StatsState.FRESH));
    for (List<PartitionStats> group : byTrust.values()) {
      measureAlike(group);
    }
    List<FileStatus> opened = sampleFiles(uncountedFiles);
    double rows = countedRows;
    double unopenedBytes = uncountedBytes;
    double densest = 0;
    for (FileStatus file : opened) {
      double fileRows = shapes.of(file).rows;
      rows += fileRows;
      unopenedBytes -= (double) file.getLen();
      densest = Math.max(densest, fileRows / (double) file.getLen());
    }
    rows += unopenedBytes > 0 ? unopenedBytes * densest : 0;
    List<FileStatus> sample = new ArrayList<>(opened);
    sample.addAll(sampleFiles(countedFiles));
    return new TableSize(rows, countedBytes + uncountedBytes, state, sample);
  }

  /** Partitions that are not listed are taken to be like the worst of those that are. */
  private void measureAlike(List<PartitionStats> group) throws IOException {
    List<PartitionStats> listed = spread(group, PARTITIONS_LISTED);
    double largestUncounted = 0;
    int uncounted = 0;
    for (PartitionStats slice : listed) {
      double before = uncountedBytes;
      list(slice);
      largestUncounted = Math.max(largestUncounted, uncountedBytes - before);
      uncounted += uncountedBytes > before ? 1 : 0;
    }
    int unlisted = group.size() - listed.size();
    if (unlisted == 0) {
      return;
    }
    List<PartitionStats> rest = new ArrayList<>(group);
    rest.removeAll(listed);
    if (group.get(0).claimedState() == StatsState.FRESH) {
      TableSize claimed = TableSize.claimed(rest);
      countedRows += claimed.rows;
      countedBytes += claimed.bytes;
      uncountedBytes += largestUncounted * unlisted * uncounted / listed.size();
    } else {
      // Partitions without statistics may hold anything, even when all those listed are empty.
      state = state.worst(TableSize.claimed(rest).state);
      countedRows += uncounted == 0 ? Double.POSITIVE_INFINITY : 0;
      uncountedBytes += largestUncounted * unlisted;
    }
  }

  private void list(PartitionStats slice) throws IOException {
    List<FileStatus> files = new ArrayList<>();
    collectFiles(slice.location.get(), files);
    double bytes = (double) files.stream().mapToLong(FileStatus::getLen).sum();
    StatsState claimed = slice.claimedState();
    // A transactional table keeps replaced files for a while, and Hive sees every write to it.
    if (claimed == StatsState.FRESH && (transactional || bytes == slice.bytes())) {
      countedRows += slice.rows();
      countedBytes += Math.min(bytes, slice.bytes());
      countedFiles.addAll(files);
    } else if (bytes > 0 || (slice.rows() > 0 && claimed != StatsState.MISSING)) {
      // A new table or partition is vouched for as empty, which is not a count gone stale.
      state = state.worst(claimed).worst(slice.rows() > 0 ? StatsState.STALE : StatsState.MISSING);
      uncountedBytes += bytes;
      uncountedFiles.addAll(files);
    }
  }

  private void collectFiles(Path folder, List<FileStatus> files) throws IOException {
    if (Thread.currentThread().isInterrupted()) {
      throw new InterruptedIOException();
    }
    FileStatus[] entries;
    try {
      entries = folder.getFileSystem(conf).listStatus(folder, FileCheck::holdsRows);
    } catch (FileNotFoundException e) {
      return; // Hive reads a missing folder as an empty one.
    }
    for (FileStatus entry : entries) {
      if (entry.isDirectory()) {
        collectFiles(entry.getPath(), files);
      } else if (entry.getLen() > 0) {
        files.add(entry);
      }
    }
  }

  private static boolean holdsRows(Path path) {
    String name = path.getName();
    return !name.startsWith("_") && !name.startsWith(".") && !name.startsWith("delete_delta_");
  }

  /** Always includes the largest, where most rows are likely to be. */
  private static List<FileStatus> sampleFiles(List<FileStatus> files) {
    files.sort(Comparator.comparingLong(FileStatus::getLen).reversed());
    return spread(files, FILES_OPENED);
  }

  /** Evenly spaced, from the first to the last. */
  static <T> List<T> spread(List<T> all, int most) {
    if (all.size() <= most) {
      return all;
    }
    List<T> some = new ArrayList<>();
    for (long i = 0; i < most; i++) {
      some.add(all.get((int) (i * (all.size() - 1) / (most - 1))));
    }
    return some;
  }
}
