package io.joinpilot.hive.table;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.joinpilot.estimate.Rows;
import io.joinpilot.join.SizedBy;
import io.joinpilot.join.StatsState;
import io.joinpilot.lookup.Deadline;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.metadata.Table;

/** Checks the metastore's statistics against the files, on a sample where there are many. */
final class FileCheck {
  private static final int PARTITIONS_LISTED = 32;
  private static final int FILES_OPENED = 8;

  /** How far a row count may be from what the files suggest, when not all of them were counted. */
  private static final double TOLERATED_FACTOR = 4;

  /** Lines of a text file that may be its header and footer. */
  private static final double TOLERATED_PER_FILE = 5;

  private final Table table;
  private final Configuration conf;
  private final LookUps lookUps;
  private final Deadline deadline = new Deadline(ReadLimits.IN_BACKGROUND);
  private final Map<DataFile, FileContents> opened = new LinkedHashMap<>();
  private final List<DataFile> listedFiles = new ArrayList<>();
  private Rows rows = new Rows(0, 0, SizedBy.STATISTICS);
  private double bytes;
  private StatsState state = StatsState.FRESH;

  private FileCheck(Table table, LookUps lookUps) {
    this.table = table;
    this.conf = lookUps.conf;
    this.lookUps = lookUps;
  }

  static TableSize of(Table table, List<PartitionStats> partitions, LookUps lookUps)
      throws IOException {
    FileCheck check = new FileCheck(table, lookUps);
    List<PartitionStats> doubted = new ArrayList<>();
    List<PartitionStats> trusted = new ArrayList<>();
    partitions.forEach(p -> (p.claimedState() == StatsState.FRESH ? trusted : doubted).add(p));
    for (List<PartitionStats> group : Arrays.asList(doubted, trusted)) {
      if (!group.isEmpty()) {
        check.measure(group);
      }
    }
    boolean allOpened =
        check.listedFiles.size() == check.opened.size() && Double.isFinite(check.rows.max);
    return new TableSize(
        check.rows, check.bytes, check.state, check.opened, check.listedFiles, allOpened, true);
  }

  private void measure(List<PartitionStats> group) throws IOException {
    Set<PartitionStats> chosen = new LinkedHashSet<>(spread(group, PARTITIONS_LISTED));
    // Files that were added show as many bytes for few rows.
    Optional<PartitionStats> oddest =
        group.stream().max(Comparator.comparingDouble(p -> p.bytes() / (p.rows() + 1)));
    oddest.ifPresent(chosen::add);
    List<Listing> listings =
        SideBySide.map(
            chosen,
            partition -> partition.location.get(),
            partition ->
                new Listing(partition, table, lookUps.store(partition.location.get()), deadline));
    List<DataFile> files = new ArrayList<>();
    listings.forEach(listing -> files.addAll(listing.files));
    open(files, oddest);
    Rows before = rows;
    double bytesBefore = bytes;
    listings.forEach(this::add);
    if (chosen.size() < group.size()) {
      List<PartitionStats> rest = group.stream().filter(p -> !chosen.contains(p)).collect(toList());
      addUnlisted(rest, chosen, rows.likely - before.likely, bytes - bytesBefore);
    }
    listedFiles.addAll(files);
  }

  /** The largest first: of each format, of the oddest partition, and then over all sizes. */
  private void open(List<DataFile> files, Optional<PartitionStats> oddest) throws IOException {
    files.sort(Comparator.comparingLong(DataFile::length).reversed());
    Set<DataFile> chosen = new LinkedHashSet<>(spread(files, FILES_OPENED));
    Set<String> formats = new HashSet<>();
    Set<PartitionStats> unopened = new HashSet<>();
    oddest.ifPresent(unopened::add);
    for (DataFile file : files) {
      boolean firstOfFormat = formats.add(file.format);
      if (unopened.remove(file.partition) || firstOfFormat) {
        chosen.add(file);
      }
    }
    Iterator<FileContents> contents =
        SideBySide.map(chosen, file -> file.status.getPath(), file -> file.contents(conf, deadline))
            .iterator();
    chosen.forEach(file -> opened.put(file, contents.next()));
  }

  private void add(Listing listing) {
    double inFiles = 0;
    boolean exact = true;
    boolean guessed = false;
    for (DataFile file : listing.files) {
      DataFile like = opened.containsKey(file) ? file : mostLike(file);
      FileContents contents = requireNonNull(opened.get(like));
      inFiles += contents.rows * (double) file.length() / (double) like.length();
      exact &= like.equals(file) && contents.rowsExact;
      guessed |= contents.guessed;
    }
    PartitionStats claim = listing.partition;
    bytes += listing.bytes();
    if (isVouchedFor(listing) && (guessed ? claim.rows() > 0 : agrees(listing, inFiles, exact))) {
      double most = listing.isWhole && exact ? Math.max(claim.rows(), inFiles) : Rows.UNKNOWN;
      rows = rows.plus(new Rows(claim.rows(), most, SizedBy.STATISTICS));
    } else if (!listing.files.isEmpty()
        || (claim.rows() > 0 && claim.claimedState() != StatsState.MISSING)) {
      // A new table or partition is vouched for as empty, which is not a count gone stale.
      state =
          state
              .worst(claim.claimedState())
              .worst(claim.rows() > 0 ? StatsState.STALE : StatsState.MISSING);
      rows =
          rows.plus(
              new Rows(
                  inFiles,
                  exact && listing.isWhole ? inFiles : Rows.UNKNOWN,
                  guessed ? SizedBy.GUESS : SizedBy.FILES));
    }
  }

  /** Hive's size of a transactional table also counts files that hold no rows. */
  private boolean isVouchedFor(Listing listing) {
    return listing.partition.claimedState() == StatsState.FRESH
        && (AcidUtils.isTransactionalTable(table) || listing.bytes() == listing.partition.bytes());
  }

  /** ANALYZE with NOSCAN corrects the size and vouches for the old row count. */
  private static boolean agrees(Listing listing, double inFiles, boolean exact) {
    double claimed = listing.partition.rows();
    boolean text = listing.format.equals("text");
    return exact
        ? Math.abs(inFiles - claimed)
            <= (text && claimed > 0 ? TOLERATED_PER_FILE * listing.files.size() : 0)
        : inFiles <= TOLERATED_FACTOR * claimed && claimed <= TOLERATED_FACTOR * inFiles;
  }

  /** Rows per byte go by the format, and in a small file by its footer's share. */
  private DataFile mostLike(DataFile file) {
    return opened.keySet().stream()
        .filter(other -> other.format.equals(file.format))
        .min(
            Comparator.comparingDouble(
                other -> Math.abs(Math.log((double) other.length() / (double) file.length()))))
        .orElseThrow(IllegalStateException::new);
  }

  /** Partitions that are not listed are taken to be off by as much as those that are. */
  private void addUnlisted(
      List<PartitionStats> rest,
      Set<PartitionStats> listed,
      double listedRows,
      double listedBytes) {
    double scale = (double) rest.size() / listed.size();
    TableSize claimed = TableSize.claimed(rest);
    if (claimed.state == StatsState.FRESH) {
      TableSize ofListed = TableSize.claimed(new ArrayList<>(listed));
      double missed = Math.max(0, listedRows - ofListed.rows.likely) * scale;
      rows = rows.plus(new Rows(claimed.rows.likely + missed, Rows.UNKNOWN, SizedBy.STATISTICS));
      bytes += claimed.bytes + Math.max(0, listedBytes - ofListed.bytes) * scale;
    } else {
      state = state.worst(claimed.state);
      rows =
          rows.plus(
              new Rows(
                  listedRows * scale,
                  Rows.UNKNOWN,
                  listedRows > 0 ? SizedBy.FILES : SizedBy.GUESS));
      bytes += listedBytes * scale;
    }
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
