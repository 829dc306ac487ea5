package io.joinpilot.hive.table;

import io.joinpilot.estimate.Rows;
import io.joinpilot.estimate.Values;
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
final class ColumnStats {
  private static final double NO_BOUND = Rows.UNKNOWN;
  static final ColumnStats NONE = new ColumnStats(Values.NONE, NO_BOUND);

  /** Hive's counts of distinct values are approximate, but not by this much. */
  private static final double MOST_VALUES_PER_ROW = 2;

  final Values values;

  /** In characters, over all rows: Hive counts a NULL as no characters. */
  final double averageLength;

  private ColumnStats(Values values, double averageLength) {
    this.values = values;
    this.averageLength = averageLength;
  }

  /** What the figures of some of a table's partitions can say of all of them. */
  ColumnStats over(int asked, int partitions) {
    return asked < partitions ? new ColumnStats(values.withoutRange(), averageLength) : this;
  }

  static ColumnStats of(ColumnStatisticsData data, double rows) {
    if (data.isSetLongStats()) {
      LongColumnStatsData s = data.getLongStats();
      boolean bounded = s.isSetLowValue() && s.isSetHighValue();
      ColumnStats counts = counts(s.getNumDVs(), s.getNumNulls(), rows);
      return bounded ? counts.between((double) s.getLowValue(), (double) s.getHighValue()) : counts;
    }
    if (data.isSetDoubleStats()) {
      DoubleColumnStatsData s = data.getDoubleStats();
      ColumnStats counts = counts(s.getNumDVs(), s.getNumNulls(), rows);
      boolean bounded = s.isSetLowValue() && s.isSetHighValue();
      return bounded ? counts.between(s.getLowValue(), s.getHighValue()) : counts;
    }
    if (data.isSetDecimalStats()) {
      DecimalColumnStatsData s = data.getDecimalStats();
      ColumnStats counts = counts(s.getNumDVs(), s.getNumNulls(), rows);
      boolean bounded = s.isSetLowValue() && s.isSetHighValue();
      return bounded ? counts.between(number(s.getLowValue()), number(s.getHighValue())) : counts;
    }
    if (data.isSetDateStats()) {
      DateColumnStatsData s = data.getDateStats();
      ColumnStats counts = counts(s.getNumDVs(), s.getNumNulls(), rows);
      return s.isSetLowValue() && s.isSetHighValue()
          ? counts.between(
              (double) s.getLowValue().getDaysSinceEpoch(),
              (double) s.getHighValue().getDaysSinceEpoch())
          : counts;
    }
    if (data.isSetStringStats()) {
      StringColumnStatsData s = data.getStringStats();
      return counts(s.getNumDVs(), s.getNumNulls(), rows).withLength(s.getAvgColLen());
    }
    if (data.isSetBinaryStats()) {
      BinaryColumnStatsData s = data.getBinaryStats();
      return counts(-1, s.getNumNulls(), rows).withLength(s.getAvgColLen());
    }
    return data.isSetBooleanStats() ? counts(2, data.getBooleanStats().getNumNulls(), rows) : NONE;
  }

  /** Counts that the rows cannot have were made of other data. */
  private static ColumnStats counts(long distinct, long nulls, double rows) {
    if ((double) nulls > rows || (double) distinct > MOST_VALUES_PER_ROW * (rows + 1)) {
      return NONE;
    }
    Values values =
        Values.NONE
            .withDistinct(distinct < 0 ? NO_BOUND : (double) distinct)
            .withNullShare(nulls < 0 ? Double.NaN : (double) nulls / Math.max(1, rows));
    return new ColumnStats(values, NO_BOUND);
  }

  private ColumnStats between(double low, double high) {
    return equals(NONE) ? NONE : new ColumnStats(values.between(low, high), averageLength);
  }

  private ColumnStats withLength(double average) {
    return equals(NONE) ? NONE : new ColumnStats(values, average);
  }

  private static double number(Decimal decimal) {
    return new BigDecimal(new BigInteger(decimal.getUnscaled()), decimal.getScale()).doubleValue();
  }
}
