package io.joinpilot.hive.tez;

import org.apache.hadoop.hive.ql.exec.MemoryMonitorInfo;

/**
 * The guard on Tez. Hive's loaders check a hash table's size as they fill it, but only under LLAP;
 * this switches that check on, at our limit. It travels to the tasks inside the plan.
 */
public final class BudgetMonitor extends MemoryMonitorInfo {
  private static final long serialVersionUID = 1L;

  /** How the message of any task that we cut off begins. */
  public static final String NAME = "JoinPilot's guard ";

  /** Hive counts its own helper objects into a table's size, so a lower limit would stop any. */
  private static final long LEAST_LIMIT = 1 << 20;

  /** A table grows by no more than this share of itself between two checks. */
  private static final int GROWTH = 64;

  private static final long MOST_ROWS_UNCHECKED = 10_000;

  /** Nothing tells when a join's second table begins, so its first rows need the checks of any. */
  private static final long MOST_ROWS_UNCHECKED_OF_SEVERAL = 100;

  private long limit;
  private int id;
  private long mostUnchecked;
  private transient long rows;
  private transient long nextCheck;

  /** For Kryo. */
  public BudgetMonitor() {}

  BudgetMonitor(MemoryMonitorInfo hives, long limit, int tables, int id) {
    super(hives);
    this.limit = Math.max(LEAST_LIMIT, limit);
    this.id = id;
    this.mostUnchecked = tables > 1 ? MOST_ROWS_UNCHECKED_OF_SEVERAL : MOST_ROWS_UNCHECKED;
  }

  static long writeBufferFor(long limit) {
    return Long.highestOneBit(Math.max(LEAST_LIMIT, limit) / GROWTH);
  }

  @Override
  public boolean doMemoryMonitoring() {
    return true;
  }

  /** Hive asks once, before it loads a join's tables. */
  @Override
  public long getEffectiveThreshold(long maxMemoryPerExecutor) {
    rows = 0;
    nextCheck = 0;
    return limit - 2 * limit / GROWTH;
  }

  /**
   * Hive asks for each row, checks if the row's number is a multiple of the answer, and logs each
   * check. So the checks start at the first row, and thin out as the table grows.
   */
  @Override
  public long getMemoryCheckInterval() {
    if (++rows < nextCheck) {
      return Long.MAX_VALUE;
    }
    nextCheck = rows + Math.min(mostUnchecked, rows / GROWTH);
    return 1;
  }

  boolean isNamedIn(String failure) {
    return failure.contains(toString());
  }

  static boolean anyIsNamedIn(String failure) {
    return failure.contains(NAME);
  }

  /** Hive puts this into the message of its error. */
  @Override
  public String toString() {
    return NAME + id + ", at " + limit + " bytes of joinpilot.memory.budget";
  }
}
