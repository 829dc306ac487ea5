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
import org.apache.hadoop.hive.ql.exec.tez.TezSessionState;
import org.apache.hadoop.hive.ql.plan.TableScanDesc;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.tez.common.counters.LimitExceededException;
import org.apache.tez.common.counters.Limits;

/**
 * Tez fails a statement that has too many counters, and each operator and vertex has its own. So a
 * plan near the limit must not grow.
 */
public final class TezCounters {
  static final TezCounters UNLIMITED = new TezCounters(0, 0, false, Integer.MAX_VALUE);

  /** Tez's own as of 0.10.5, with those of two file systems. */
  private static final int OF_ANY_PLAN = 76;

  /** Local mode has no HDFS, containers or nodes to count, and fetches nothing over the network. */
  private static final int OF_A_LOCAL_PLAN = 40;

  /** Tez's own count towards the limit only once they have been sent to a client. */
  private static final int OF_AN_UNSENT_PLAN = 20;

  private static final int OF_LLAP = 20;
  private static final int HIGHEST_LIMIT_PROBED = 2_000;

  /** Its vertex's rows in and out, and four that describe its splits. */
  private static final int OF_A_SCAN = 6;

  /** A runtime filter's operators and vertex, and a salt's operators. */
  private static final int OF_A_REWRITE = 12;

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
    boolean local = conf.getBoolean("tez.local.mode", false);
    List<Operator<?>> operators = plan.lastingOperators();
    boolean neverSent =
        conf.getBoolean("tez.local.mode.without.network", false) && HiveFeatures.hasAntiJoins();
    int most =
        (local ? (neverSent ? OF_AN_UNSENT_PLAN : OF_A_LOCAL_PLAN) : OF_ANY_PLAN)
            + (HiveFeatures.usesLlap(conf) ? OF_LLAP : 0)
            + operators.size();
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
    return new TezCounters(most, joins, twice, ofThisJvm(ofSession(conf)));
  }

  /** An open session keeps the limit that it began with, whatever is set later. */
  private static int ofSession(Configuration statement) {
    TezSessionState session = SessionState.get().getTezSession();
    return session != null && session.isOpen()
        ? Math.min(limitIn(statement), limitIn(session.getConf()))
        : limitIn(statement);
  }

  /** Hive hands MapReduce's limit on to Tez, unless Tez has one of its own. */
  private static int limitIn(Configuration conf) {
    return Integer.parseInt(
        TezSite.get(
            conf, "tez.counters.max", conf.getTrimmed("mapreduce.job.counters.max", "1200")));
  }

  /**
   * The server adds up the counters too, under the limit of the first session that it ever opened.
   */
  private static int ofThisJvm(int most) {
    int allowed = 0;
    Limits limits = new Limits();
    try {
      for (; allowed < Math.min(most, HIGHEST_LIMIT_PROBED); allowed++) {
        limits.checkCounters(allowed + 1);
      }
      return most;
    } catch (LimitExceededException reached) {
      return allowed;
    }
  }

  /** Why a map join of Hive's may not become a shuffle. */
  Optional<String> whyNoShuffle() {
    return whyNot(0);
  }

  /** Why no join may be steered: that can keep Hive from merging the scans. */
  Optional<String> whyNoChange() {
    return scansATableTwice ? whyNot(0) : Optional.empty();
  }

  public Optional<String> whyNoMoreOperators() {
    return whyNot(joins * OF_A_REWRITE);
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
