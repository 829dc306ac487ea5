package io.joinpilot.hive.read;

import io.joinpilot.decide.Candidate;
import io.joinpilot.decide.HashTableLoad;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.estimate.Column;
import io.joinpilot.hive.estimate.Side;
import io.joinpilot.hive.faults.InputShape;
import io.joinpilot.hive.table.TableRead;
import io.joinpilot.hive.table.TableSize;
import io.joinpilot.join.HashTableSize;
import io.joinpilot.join.StatsState;
import io.joinpilot.join.Words;
import io.joinpilot.log.PlanRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.jspecify.annotations.Nullable;

/**
 * One input of a join in Hive's plan. Asking for a figure checks the files; describing it does not.
 */
public final class JoinInput implements Candidate {
  public final List<JoinEdge> feeds;
  private final JoinSites sites;
  private final List<TableRead> reads = new ArrayList<>();
  private final boolean joined;
  private final HashTableLoad load;
  private @Nullable Side checked;
  private OptionalLong learnedRows = OptionalLong.empty();

  JoinInput(JoinSites sites, List<JoinEdge> feeds) {
    this.sites = sites;
    this.feeds = feeds;
    this.load = sites.load(feeds);
    List<Operator<?>> beneath = sites.beneath(feeds);
    beneath.forEach(operator -> sites.graph.table(operator).ifPresent(reads::add));
    joined = beneath.stream().anyMatch(Operators::isJoin);
  }

  @Override
  public String alias() {
    List<String> aliases =
        reads.stream().map(read -> read.alias).distinct().sorted().collect(Collectors.toList());
    return aliases.size() == 1 ? aliases.get(0) : "(" + String.join(", ", aliases) + ")";
  }

  /** Names this input in another compilation of the statement. */
  public String signature() {
    return reads.stream()
        .map(read -> read.alias + ":" + read.name())
        .sorted()
        .collect(Collectors.joining(","));
  }

  @Override
  public Optional<String> table() {
    List<String> names = tableNames();
    return joined || names.size() != 1 ? Optional.empty() : Optional.of(names.get(0));
  }

  @Override
  public List<TableRead> reads() {
    return reads;
  }

  /** Puts the rows that an earlier run counted in place of the estimate. */
  public void learn(OptionalLong rows) {
    // That run may have had other literals, so it cannot lower an estimate that goes by them.
    boolean lowers = rows.isPresent() && (double) rows.getAsLong() < checked().flow.rows;
    if (!lowers || sites.beneath(feeds).stream().noneMatch(sites.checking::judgesLiterals)) {
      learnedRows = rows;
    }
  }

  @Override
  public boolean rowsLearned() {
    return learnedRows.isPresent();
  }

  @Override
  public OptionalLong rows() {
    return known(rows(checked()));
  }

  @Override
  public OptionalLong size() {
    return known(bytes(true));
  }

  @Override
  public OptionalLong memory() {
    return known(memory(checked(), rows(checked())));
  }

  @Override
  public double memoryCeiling() {
    return memory(checked(), checked().flow.ceiling);
  }

  @Override
  public StatsState stats() {
    return state(true);
  }

  @Override
  public OptionalDouble keyNulls() {
    List<Column> keys = checked().keys();
    double share = keys.stream().mapToDouble(key -> key.stats.nullShare).max().orElse(Double.NaN);
    return Double.isNaN(share) ? OptionalDouble.empty() : OptionalDouble.of(share);
  }

  @Override
  public double rowBytes() {
    return HashTableSize.serializedRow(checked().fields());
  }

  @Override
  public Optional<String> whyNotHashed() {
    for (JoinEdge feed : feeds) {
      Optional<String> why = sites.graph.whyNotHashed(feed.feeder);
      if (why.isPresent()) {
        return Optional.of(alias() + " cannot be hashed: " + why.get());
      }
    }
    return sites.remedies.whyNotHashed(shape()).map(why -> alias() + " cannot be hashed: " + why);
  }

  InputShape shape() {
    return sites.shape(feeds, key -> key >= keys().size() || !keys().get(key).castFromExact);
  }

  @Override
  public HashTableLoad load() {
    return load;
  }

  @Override
  public double likelyRows() {
    return learnedRows.isPresent() ? (double) learnedRows.getAsLong() : checked().flow.likely;
  }

  @Override
  public double scannedRows() {
    return sites.scannedRows(feeds);
  }

  @Override
  public long tasks() {
    double carried = likelyRows() * rowBytes();
    return sites.tasks(feeds, Double.isFinite(carried) ? carried : bytes(true));
  }

  @Override
  public boolean bucketedOnKey() {
    if (joined || reads.size() != 1 || !sites.usesBuckets(reads.get(0))) {
      return false;
    }
    TableRead read = reads.get(0);
    List<String> keys = keys().stream().map(key -> key.origin).collect(Collectors.toList());
    return read.table.getBucketCols().stream()
        .allMatch(column -> keys.contains(read.alias + "." + column.toLowerCase(Locale.ROOT)));
  }

  public List<Column> keys() {
    return asKnown().keys();
  }

  /** The figures that the decision went by or, if it needed none, the metastore's. */
  public PlanRecord.Input describe() {
    Side side = asKnown();
    PlanRecord.Input input = new PlanRecord.Input();
    input.alias = alias();
    input.table = table().orElse(null);
    input.reads = tableNames();
    input.rows = TableSize.orNull(rows(side));
    input.size = TableSize.orNull(bytes(false));
    input.memory = TableSize.orNull(memory(side, rows(side)));
    input.stats = Words.of(state(false));
    input.unanalyzed =
        reads.stream()
            .filter(read -> read.size(false).state != StatsState.FRESH && read.canBeAnalyzed())
            .map(TableRead::name)
            .distinct()
            .collect(Collectors.toList());
    return input;
  }

  private Side asKnown() {
    boolean filesChecked = checked != null || reads.stream().allMatch(TableRead::filesChecked);
    return filesChecked ? checked() : sites.trusting.side(feeds);
  }

  private Side checked() {
    if (checked == null) {
      checked = sites.checking.side(feeds);
    }
    return checked;
  }

  private List<String> tableNames() {
    return reads.stream().map(TableRead::name).distinct().sorted().collect(Collectors.toList());
  }

  private double rows(Side side) {
    return learnedRows.isPresent() ? (double) learnedRows.getAsLong() : side.flow.rows;
  }

  private double memory(Side side, double rows) {
    return Double.isInfinite(rows) ? rows : HashTableSize.of(sites.engine, rows, side.fields());
  }

  private double bytes(boolean look) {
    return reads.stream().mapToDouble(read -> read.size(look).bytes).sum();
  }

  private StatsState state(boolean look) {
    return reads.stream()
        .map(read -> read.size(look).state)
        .reduce(StatsState::worst)
        .orElse(StatsState.MISSING);
  }

  private static OptionalLong known(double figure) {
    return Double.isFinite(figure) ? OptionalLong.of(Math.round(figure)) : OptionalLong.empty();
  }
}
