package io.joinpilot.hive.read;

import io.joinpilot.hive.compat.HiveFeatures;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.compat.TezSite;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.TableScanDesc;

/**
 * Tez fails a statement that has too many counters, and each operator and vertex has its own. So a
 * plan near the limit must not grow.
 */
final class TezCounters {
  static final TezCounters UNLIMITED = new TezCounters(0, 0, false, Integer.MAX_VALUE);

  /** Tez's own, with those of two file systems. */
  private static final int OF_ANY_PLAN = 72;

  private static final int OF_LLAP = 20;

  /** Its vertex's rows in and out, and four that describe its splits. */
  private static final int OF_A_SCAN = 6;

  /** A runtime filter's operators and vertex, and a salt's operators. */
  private static final int OF_RELIEF = 12;

  /** If every join shuffles, and Hive merges no scans. */
  private final int most;

  private final int joins;
  private final boolean scansATableTwice;
  private final int limit;

  private TezCounters(int most, int joins, boolean scansATableTwice, int limit) {
    this.most = most;
    this.joins = joins;
    this.scansATableTwice = scansATableTwice;
    this.limit = limit;
  }

  /** Of a plan whose joins are not converted yet. */
  static TezCounters of(LiveGraph plan, Configuration conf) {
    if (conf.getBoolean("tez.local.mode", false)) {
      return UNLIMITED;
    }
    List<Operator<?>> operators = plan.lastingOperators();
    int most = OF_ANY_PLAN + (HiveFeatures.usesLlap(conf) ? OF_LLAP : 0) + operators.size();
    int joins = 0;
    Set<String> tables = new HashSet<>();
    boolean twice = false;
    for (Operator<?> operator : operators) {
      joins += Operators.isJoin(operator) ? 1 : 0;
      if (operator.getConf() instanceof TableScanDesc) {
        most += OF_A_SCAN;
        twice |= !tables.add(((TableScanDesc) operator.getConf()).getTableName());
      } else if (Operators.parents(operator).stream().anyMatch(Operators::isShuffle)) {
        most++;
      }
    }
    // Hive hands MapReduce's limit on to Tez, unless Tez has one of its own.
    String limit =
        TezSite.get(
            conf, "tez.counters.max", conf.getTrimmed("mapreduce.job.counters.max", "1200"));
    return new TezCounters(most, joins, twice, Integer.parseInt(limit));
  }

  /** Why a map join of Hive's may not become a shuffle. */
  Optional<String> whyNoShuffle() {
    return whyNot(0);
  }

  /** Why no join may be steered: that can keep Hive from merging the scans. */
  Optional<String> whyNoChange() {
    return scansATableTwice ? whyNot(0) : Optional.empty();
  }

  Optional<String> whyNoRelief() {
    return whyNot(joins * OF_RELIEF);
  }

  private Optional<String> whyNot(int added) {
    return most + added <= limit
        ? Optional.empty()
        : Optional.of(
            "the plan could then have "
                + (most + added)
                + " counters, and Tez fails a statement with over "
                + limit
                + "; raise tez.counters.max in tez-site.xml");
  }
}
