package io.joinpilot.hive.table;

import java.math.BigDecimal;
import java.math.BigInteger;
import org.apache.hadoop.hive.metastore.api.BinaryColumnStatsData;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsData;
import org.apache.hadoop.hive.metastore.api.DateColumnStatsData;
import org.apache.hadoop.hive.metastore.api.Decimal;
import org.apache.hadoop.hive.metastore.api.DecimalColumnStatsData;
import org.apache.hadoop.hive.metastore.api.DoubleColumnStatsData;
import org.apache.hadoop.hive.metastore.api.LongColumnStatsData;
import org.apache.hadoop.hive.metastore.api.StringColumnStatsData;

/** The metastore's figures for one column. Unknown is infinity, or NaN for the share of NULLs. */
public final class ColumnStats {
  private static final double NO_BOUND = Double.POSITIVE_INFINITY;
  public static final ColumnStats NONE =
      new ColumnStats(NO_BOUND, NO_BOUND, Double.NaN, -NO_BOUND, NO_BOUND, NO_BOUND);

  /** At least about this many distinct values; over partitions, the metastore has no more. */
  public final double distinct;

  public final double mostDistinct;
  public final double nullShare;

  /** A date counts as its days since 1970. */
  public final double min;

  public final double max;
  final double averageLength;

  private ColumnStats(
      double distinct,
      double mostDistinct,
      double nullShare,
      double min,
      double max,
      double averageLength) {
    this.distinct = Math.max(1, distinct);
    this.mostDistinct = Math.max(1, mostDistinct);
    this.nullShare = nullShare;
    this.min = min;
    this.max = max;
    this.averageLength = averageLength;
  }

  public static ColumnStats ofConstant(boolean isNull) {
    return new ColumnStats(1, 1, isNull ? 1 : 0, -NO_BOUND, NO_BOUND, NO_BOUND);
  }

  /** The two may have the same values, or none in common. */
  public ColumnStats union(ColumnStats other) {
    return new ColumnStats(
        Math.max(distinct, other.distinct),
        mostDistinct + other.mostDistinct,
        Math.max(nullShare, other.nullShare),
        Math.min(min, other.min),
        Math.max(max, other.max),
        NO_BOUND);
  }

  /** After a filter that keeps this share of the column's values. */
  public ColumnStats narrowedTo(double share) {
    return new ColumnStats(
        distinct * share, mostDistinct, nullShare, -NO_BOUND, NO_BOUND, averageLength);
  }

  /** On the side of an outer join that is filled with NULLs. */
  public ColumnStats withAnyNulls() {
    return new ColumnStats(distinct, mostDistinct, Double.NaN, min, max, averageLength);
  }

  /** What the figures of some of a table's partitions can say of all of them. */
  ColumnStats over(int asked, int partitions) {
    return asked < partitions
        ? new ColumnStats(NO_BOUND, NO_BOUND, nullShare, -NO_BOUND, NO_BOUND, averageLength)
        : new ColumnStats(distinct, distinct * partitions, nullShare, min, max, averageLength);
  }

  static ColumnStats of(ColumnStatisticsData data, double rows) {
    if (data.isSetLongStats()) {
      LongColumnStatsData s = data.getLongStats();
      boolean bounded = s.isSetLowValue() && s.isSetHighValue();
      ColumnStats counts = counts(s.getNumDVs(), s.getNumNulls(), rows, NO_BOUND);
      return bounded ? counts.between((double) s.getLowValue(), (double) s.getHighValue()) : counts;
    }
    if (data.isSetDoubleStats()) {
      DoubleColumnStatsData s = data.getDoubleStats();
      ColumnStats counts = counts(s.getNumDVs(), s.getNumNulls(), rows, NO_BOUND);
      boolean bounded = s.isSetLowValue() && s.isSetHighValue();
      return bounded ? counts.between(s.getLowValue(), s.getHighValue()) : counts;
    }
    if (data.isSetDecimalStats()) {
      DecimalColumnStatsData s = data.getDecimalStats();
      ColumnStats counts = counts(s.getNumDVs(), s.getNumNulls(), rows, NO_BOUND);
      boolean bounded = s.isSetLowValue() && s.isSetHighValue();
      return bounded ? counts.between(number(s.getLowValue()), number(s.getHighValue())) : counts;
    }
    if (data.isSetDateStats()) {
      DateColumnStatsData s = data.getDateStats();
      ColumnStats counts = counts(s.getNumDVs(), s.getNumNulls(), rows, NO_BOUND);
      return s.isSetLowValue() && s.isSetHighValue()
          ? counts.between(
              (double) s.getLowValue().getDaysSinceEpoch(),
              (double) s.getHighValue().getDaysSinceEpoch())
          : counts;
    }
    if (data.isSetStringStats()) {
      StringColumnStatsData s = data.getStringStats();
      return counts(s.getNumDVs(), s.getNumNulls(), rows, s.getAvgColLen());
    }
    if (data.isSetBinaryStats()) {
      BinaryColumnStatsData s = data.getBinaryStats();
      return counts(-1, s.getNumNulls(), rows, s.getAvgColLen());
    }
    return data.isSetBooleanStats()
        ? counts(2, data.getBooleanStats().getNumNulls(), rows, NO_BOUND)
        : NONE;
  }

  private static ColumnStats counts(long distinct, long nulls, double rows, double length) {
    double values = distinct < 0 ? NO_BOUND : (double) distinct;
    return new ColumnStats(
        values,
        values,
        nulls < 0 ? Double.NaN : Math.min(1, (double) nulls / Math.max(1, rows)),
        -NO_BOUND,
        NO_BOUND,
        length);
  }

  private ColumnStats between(double low, double high) {
    return new ColumnStats(distinct, mostDistinct, nullShare, low, high, averageLength);
  }

  private static double number(Decimal decimal) {
    return new BigDecimal(new BigInteger(decimal.getUnscaled()), decimal.getScale()).doubleValue();
  }
}
